package flow

import (
	"cmp"
	"fmt"
	"strings"

	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/locator"
)

// wait writes every condition of a wait. On is the code of its target.
func (e *exported) wait(on string) string {
	timeout, state := cmp.Or(e.take("timeoutMs"), any(10_000)), e.takeText("state")
	var waits []string
	add := func(given bool, format string, args ...any) {
		if given {
			waits = append(waits, fmt.Sprintf(format, args...))
		}
	}
	show := func(given bool, found string, wanted bool) {
		add(given, "expect.poll(() => shows(%s, (frame) => %s), { timeout: Number(%s) }).toBe(%t)",
			e.page, found, literal(timeout), wanted)
	}
	// A description fits a part of a name.
	loosely := func(name string) string {
		return strings.TrimPrefix(pattern.Any+e.takeText(name)+pattern.Any, pattern.Any+pattern.Any)
	}
	described := locator.Locator{
		Role: e.takeText("role"), Name: loosely("name"), Label: e.takeText("label"), Placeholder: e.takeText("placeholder"),
		TestID: e.takeText("testId"), Selector: e.takeText("selector"),
	}
	if described.Role != "" {
		described.Name = cmp.Or(described.Name, pattern.Any)
	}
	text, gone := e.takeText("text"), e.takeText("gone")
	if e.Target == nil && !described.Describes() && text != "" && state != "" {
		described.Text, text = loosely("text"), ""
	}
	enabled := map[bool]string{true: `.and(frame.locator(":not(:disabled, [aria-disabled=true])"))`}[state == "enabled"]
	show(described.Describes(), elementCode(&described, "frame")+enabled, state != "hidden")
	show(text != "", "frame.getByText("+code(text, "")+")", true)
	show(gone != "", "frame.getByText("+code(gone, "")+")", false)
	add(e.Target != nil, "expect(%s).%s({ timeout: Number(%s) })",
		on, cmp.Or(map[string]string{"hidden": "toBeHidden", "enabled": "toBeEnabled"}[state], "toBeVisible"), literal(timeout))
	address, part, load := e.takeText("url"), e.takeText("urlIncludes"), e.takeText("load")
	add(address != "", "%s.waitForURL(%s)", e.page,
		regExp("^", strings.ReplaceAll(strings.TrimSuffix(address, "/"), "*", pattern.Any), "/?$", ".*"))
	add(part != "", "%s.waitForURL(%s)", e.page, regExp("", part, "", ".*"))
	add(load != "" && load != "false", "%s.waitForLoadState(%s)", e.page,
		literal(strings.NewReplacer("true", "load", "complete", "load").Replace(load)))
	add(waits == nil && e.Is(action.Wait), "%s.waitForTimeout(Number.parseInt(%s))", e.page, e.valueCode())
	if waits == nil {
		return e.leaveOut("the export does not write its condition")
	}
	return strings.Join(waits, ";\n  await ")
}

package flow

import (
	"fmt"
	"slices"
	"strings"

	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/tab/locator"
)

func positionCode(t *locator.Locator) string {
	if t.At == nil {
		return "undefined"
	}
	return fmt.Sprintf("{ x: %g, y: %g }", t.At[0], t.At[1])
}

// locatorCode is the expression for the one element that a target means.
func locatorCode(t *locator.Locator, page string) string {
	if len(t.Frames) > 0 {
		which := "{}"
		if t.Of > 0 {
			which = fmt.Sprintf("{ index: %d, of: %d }", t.Index, t.Of)
		} else if t.Section != "" {
			which = "{ section: " + words(t.Section) + " }"
		}
		return fmt.Sprintf("(await inFrames(%s, %s, (frame) => %s, %s))",
			page, listCode(mapEach(t.Frames, frameCode)), elementCode(t, "frame"), which)
	}
	found := elementCode(t, page)
	if t.Of > 0 {
		return fmt.Sprintf("%s.nth(%d)", found, t.Index)
	} else if t.Section != "" {
		return fmt.Sprintf("(await under(%s, %s, %s))", page, found, words(t.Section))
	}
	return found
}

// frameCode matches a frame's title or its address.
func frameCode(frame string) string {
	if pattern.Origin(frame) != "" {
		return addressCode(frame)
	}
	return regExp("^", frame, "$", ".*")
}

// elementCode is the expression for the visible elements of one document that have a target's name and row.
func elementCode(t *locator.Locator, scope string) string {
	shown := func(method, arguments string) string {
		return fmt.Sprintf("%s.%s(%s).filter({ visible: true })", scope, method, arguments)
	}
	name, role := words(t.Name), strings.Replace(t.Role, "image", "img", 1)
	if t.Name == "" {
		name = "/^$/"
	}
	var found string
	switch {
	case t.Selector != "":
		if found = shown("locator", code(t.Selector, "")); t.Name != "" {
			found += ".and(" + elementCode(&locator.Locator{Role: t.Role, Name: t.Name}, scope) + ")"
		}
	case t.TestID != "":
		found = shown("getByTestId", words(t.TestID))
	case t.Placeholder != "":
		found = shown("getByPlaceholder", words(t.Placeholder))
	case t.Label != "":
		found = shown("getByLabel", words(t.Label))
	case t.Text != "" || slices.Contains([]string{"text", "paragraph", "generic"}, role):
		found = shown("getByText", words(t.Words())+", { exact: true }")
	case role == "":
		found = fmt.Sprintf("named(%s, %s)", scope, name)
	case role == "canvas":
		found = shown("locator", `"canvas"`)
	case role == "button" || role == "textbox":
		found = fmt.Sprintf("%s(%s, %s)", role, scope, name)
	default:
		found = fmt.Sprintf("%s.getByRole(%s, { name: %s, exact: true })", scope, literal(role), name)
	}
	if t.Row == "" {
		return found
	}
	texts := slices.DeleteFunc([]string{t.Row, t.Also}, func(text string) bool { return text == "" })
	return fmt.Sprintf("inRow(%s, %s, %s)", scope, found, listCode(mapEach(texts, words)))
}

package flow

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/locator"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

//go:embed playwright.txt
var playwrightHelpers string

// literal encodes a value as a JavaScript literal, escaped so that no text can end it early.
func literal(value any) string {
	text, _ := json.Marshal(value, jsontext.EscapeForJS(true), jsontext.AllowInvalidUTF8(true)) // It is plain data.
	return string(text)
}

// code is the expression for a template. Wrap names the function that a value goes through.
func code(template, wrap string) string {
	var parts []string
	add := func(text string) string {
		if text != "" {
			parts = append(parts, literal(text))
		}
		return ""
	}
	pattern.Rewrite(template, add, func(token, _ string) string {
		name, isParam := pattern.ParamOf(token)
		if !isParam {
			return add(pattern.Plain(token))
		}
		if value := "params[" + literal(name) + "]"; wrap == "" || len(parts) == 0 && wrap == "encodeURIComponent" {
			parts = append(parts, value)
		} else {
			parts = append(parts, wrap+"("+value+")")
		}
		return ""
	})
	if parts == nil {
		return `""`
	}
	return strings.Join(parts, " + ")
}

// regExp is a regular expression for a template, between two pieces of one.
func regExp(before, template, after, anything string) string {
	source := pattern.Rewrite(template, func(text string) string {
		return pattern.Literal(regexp.QuoteMeta(text))
	}, func(token, _ string) string {
		if _, isParam := pattern.ParamOf(token); isParam {
			return token
		} else if token == pattern.Braces {
			return `\{\{`
		}
		return anything
	})
	return fmt.Sprintf(`new RegExp(%s, "i")`, code(before+source+after, "escaped"))
}

func words(template string) string {
	if strings.Contains(template, pattern.Any) || strings.Contains(template, pattern.AnyID) {
		return regExp(`^\s*`, template, `\s*$`, ".*")
	}
	return code(template, "")
}

var notEnvironment = regexp.MustCompile(`[^\pL\pN]+`)

func environment(name string) string {
	return "process.env[" + literal("FLOW_"+strings.ToUpper(notEnvironment.ReplaceAllString(name, "_"))) + "]"
}

// Playwright writes a flow as a test, and numbers the steps that have no Playwright equivalent.
func (f Flow) Playwright(name string) (test string, omitted []int) {
	var out strings.Builder
	out.WriteString("import { expect, type FrameLocator, type Locator, type Page, " +
		"test } from \"@playwright/test\";\n\nconst params = {\n")
	for _, param := range f.Params.Names() {
		fmt.Fprintf(&out, "  [%s]: %s ?? %s,\n", literal(param), environment(param), literal(f.Params[param]))
	}
	fmt.Fprintf(&out, "};\n\ntest(%s, async ({ page: page0 }) => {\n", literal(name))
	tabs := 1
	for i, s := range f.Steps {
		lines := s.playwright(i+1, f.Steps[i+1:])
		if s.Tab == tabs {
			lines, tabs = slices.Insert(lines, 0, fmt.Sprintf("const page%d = await page0.context().newPage();", tabs)), tabs+1
		}
		if tabs = max(tabs, s.Expect.Opens+1); lines == nil {
			lines, omitted = []string{
				fmt.Sprintf("// Step %d, %s, has no counterpart in Playwright.", i+1, s.Op),
			}, append(omitted, i+1)
		}
		for _, line := range lines {
			fmt.Fprintf(&out, "  %s\n", line)
		}
	}
	return out.String() + "});\n\n" + playwrightHelpers, omitted
}

func (s Step) playwright(number int, later []Step) (lines []string) {
	page, e := fmt.Sprint("page", s.Tab), s.Expect
	say := func(given bool, format string, args ...any) {
		if given {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	do := s.playwrightCall(page)
	if do == "" && !s.Has(action.OnDialog) {
		return nil
	}
	if len(later) > 0 && later[0].Has(action.OnDialog) {
		say(true, `%s.once("dialog", (dialog) => dialog.%s(%s));`,
			page, later[0].Op, map[bool]string{true: later[0].valueCode()}[later[0].Value != nil])
	}
	say(e.Opens > 0, `const opening%d = %s.waitForEvent("popup");`, e.Opens, page)
	say(e.Download != "", `const download%d = %s.waitForEvent("download");`, number, page)
	say(do != "", "await %s;", do)
	say(do == "", "// The dialog was answered above.")
	if say(e.Opens > 0, "const page%d = await opening%[1]d;", e.Opens); e.Opens > 0 {
		page = fmt.Sprint("page", e.Opens)
	}
	say(e.Download != "", "expect((await download%d).suggestedFilename()).toMatch(%s);",
		number, regExp("^", e.Download, "$", ".*"))
	say(e.Closes, "await expect.poll(() => %s.isClosed()).toBe(true);", page)
	route := strings.Replace(strings.ReplaceAll(e.URL, pattern.AnyID, pattern.Any), "#", pattern.Any+"#", 1)
	say(e.URL != "", "await expect(%s).toHaveURL(%s);", page, regExp("^", route, `/?([?#].*)?$`, "[^/]*"))
	say(e.Shows != "", "await expect(%s.getByText(%s).filter({ visible: true }).first()).toBeVisible();",
		page, regExp("", e.Shows, "", ".*"))
	return lines
}

func (s Step) valueCode() string {
	switch {
	case s.Secret != "":
		return environment(s.Secret) + ` ?? ""`
	case s.Value == nil:
		return `""`
	}
	return code(*s.Value, "")
}

// playwrightCall is empty for an op that Playwright lacks.
func (s Step) playwrightCall(page string) string {
	value, on := s.valueCode(), page+".locator(\":focus\")"
	if s.Target != nil {
		on = locatorCode(s.Target, page)
	}
	with := func(name string) string { text, _ := s.With[name].(string); return text }
	pointer := func(more string) string {
		if s.Target != nil && s.Target.At != nil {
			more += fmt.Sprintf("position: { x: %g, y: %g }, ", s.Target.At[0], s.Target.At[1])
		}
		if held := s.With["modifiers"]; held != nil {
			more += "modifiers: " + literal(held) + ".map(keyName) as [], "
		}
		return strings.Replace("{ "+more+"}", "{ }", "", 1)
	}
	switch action.Op(s.Op) {
	case Navigate:
		return fmt.Sprintf("%s.goto(%s)", page, code(s.URL, "encodeURIComponent"))
	case "back", "forward", "reload", Close, Ask:
		return fmt.Sprintf("%s.%s()", page, map[string]string{
			"back": "goBack", "forward": "goForward", "reload": "reload", Close: "close", Ask: "pause",
		}[s.Op])
	case action.Click, action.Expand, action.Collapse:
		return fmt.Sprintf("%s.click(%s)", on, pointer(""))
	case action.DoubleClick:
		return fmt.Sprintf("%s.dblclick(%s)", on, pointer(""))
	case action.RightClick:
		return fmt.Sprintf("%s.click(%s)", on, pointer(`button: "right", `))
	case action.Hover, action.Focus, action.Clear:
		return fmt.Sprintf("%s.%s()", on, s.Op)
	case action.SetValue, action.Select:
		return fmt.Sprintf("setValue(%s, %s, %t)", on, value, s.Is(action.Select))
	case action.Type:
		return fmt.Sprintf("%s.pressSequentially(%s)", on, value)
	case action.Toggle:
		if s.Value == nil {
			return on + ".click()"
		}
		return fmt.Sprintf("%s.setChecked(/^(true|on|checked|yes|1)$/i.test(%s))", on, value)
	case action.Upload:
		return fmt.Sprintf("upload(%s, [%s])", on,
			strings.Join(mapEach(s.Files, func(file string) string { return code(file, "") }), ", "))
	case action.Drag:
		return fmt.Sprintf("%s.dragTo(%s, { sourcePosition: %s, targetPosition: %s })",
			on, locatorCode(s.To, page), positionCode(s.Target), positionCode(s.To))
	case action.PressKeys:
		return fmt.Sprintf(`pressKeys(%s, "", %s%s)`, page, value, map[bool]string{true: ", " + on}[s.Target != nil])
	case action.Keys:
		return fmt.Sprintf("pressKeys(%s, %s, %s)", page, value, code(with("keys"), ""))
	case action.Scroll:
		return page + ".mouse.wheel(0, 600)"
	case "eval":
		if s.Target == nil {
			return fmt.Sprintf("%s.evaluate(%s)", page, code(with("expression"), "inScript"))
		}
	case action.Wait, WaitFor:
		return s.playwrightWait(page, on, with)
	}
	return ""
}

func (s Step) playwrightWait(page, on string, with func(string) string) string {
	byText := page + ".getByText(%s).filter({ visible: true }).first().waitFor(%s)"
	switch {
	case with("state") == "hidden":
	case s.Target != nil:
		return on + ".waitFor()"
	case with("role")+with("name")+with("label")+with("placeholder")+with("testId")+with("selector") != "":
		wanted := locator.Locator{
			Role: with("role"), Name: strings.TrimSuffix(pattern.Any+with("name")+pattern.Any, pattern.Any+pattern.Any),
			Label: with("label"), Placeholder: with("placeholder"), TestID: with("testId"), Selector: with("selector"),
		}
		return locatorCode(&wanted, page) + ".first().waitFor()"
	case s.Is(action.Wait) && with("text") == "":
		return fmt.Sprintf("%s.waitForTimeout(Number.parseInt(%s))", page, s.valueCode())
	case with("text") != "":
		return fmt.Sprintf(byText, code(with("text"), ""), "")
	case with("gone") != "":
		return fmt.Sprintf(byText, code(with("gone"), ""), `{ state: "hidden" }`)
	case with("url")+with("urlIncludes") != "":
		return fmt.Sprintf("%s.waitForURL(%s)", page,
			regExp("", strings.ReplaceAll(with("url")+with("urlIncludes"), "*", pattern.Any), "", ".*"))
	case with("load") != "":
		return fmt.Sprintf("%s.waitForLoadState(%s)", page, literal(with("load")))
	}
	return ""
}

func positionCode(t *locator.Locator) string {
	if t.At == nil {
		return "undefined"
	}
	return fmt.Sprintf("{ x: %g, y: %g }", t.At[0], t.At[1])
}

func locatorCode(t *locator.Locator, page string) string {
	for _, frame := range t.Frames {
		selector := code(`iframe[title="`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(frame)+`"]`, "")
		if site := pattern.Origin(frame); site != "" || frame == pattern.Any || strings.HasPrefix(frame, "about:") {
			path, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(frame, site), "/"), "{{")
			if selector = `"iframe"`; path != "" && site != "" {
				selector = literal(fmt.Sprintf("iframe[src*=%s]", literal(path)))
			}
		}
		page += ".frameLocator(" + selector + ")"
	}
	found := fmt.Sprintf("getByText(%s, { exact: true })", words(t.Words()))
	switch role := strings.Replace(t.Role, "image", "img", 1); {
	case t.Selector != "":
		found = fmt.Sprintf("locator(%s)", code(t.Selector, ""))
	case t.TestID != "":
		found = fmt.Sprintf("getByTestId(%s)", words(t.TestID))
	case t.Placeholder != "":
		found = fmt.Sprintf("getByPlaceholder(%s)", words(t.Placeholder))
	case t.Label != "":
		found = fmt.Sprintf("getByLabel(%s)", words(t.Label))
	case role == "" && t.Name != "":
		found = fmt.Sprintf("getByLabel(%s, { exact: true }).or(%s.%s).first()", words(t.Name), page, found)
	case role == "canvas":
		found = `locator("canvas")`
	case t.Text != "" || slices.Contains([]string{"text", "paragraph", "generic"}, role):
	case t.Name == "":
		found = fmt.Sprintf("getByRole(%s)", literal(role))
	default:
		found = fmt.Sprintf("getByRole(%s, { name: %s, exact: true })", literal(role), words(t.Name))
	}
	found = page + "." + found
	if t.Row != "" {
		found = fmt.Sprintf("inRow(%s, %s, [%s])", page, found,
			strings.Join(mapEach(
				slices.DeleteFunc([]string{t.Row, t.Also}, func(text string) bool { return text == "" }), words), ", "))
	}
	if t.Of > 0 {
		return fmt.Sprintf("%s.nth(%d)", found, t.Index)
	} else if t.Section != "" {
		return fmt.Sprintf("(await under(%s, %s, %s))", page, found, words(t.Section))
	}
	return found
}

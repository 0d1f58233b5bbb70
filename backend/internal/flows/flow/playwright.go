package flow

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/tab/action"
)

//go:embed playwright.txt
var playwrightHelpers string

// Playwright writes a flow as a test, and numbers the steps that have no Playwright equivalent.
func (f Flow) Playwright(name string) (test string, omitted []int) {
	test, omitted, _ = f.export(name)
	return test, omitted
}

// PlaywrightWithNotes writes a flow as a test, and says of each step that is left out or changed why it is.
func (f Flow) PlaywrightWithNotes(name string) (test string, notes []string) {
	test, _, notes = f.export(name)
	return test, notes
}

func (f Flow) export(name string) (test string, omitted []int, notes []string) {
	var out strings.Builder
	out.WriteString("import { expect, type Dialog, type Frame, type Locator, type Page, test } " +
		"from \"@playwright/test\";\n\nconst params = {\n")
	for _, param := range f.Params.Names() {
		fmt.Fprintf(&out, "  [%s]: process.env[%s] ?? %s,\n", literal(param), variable(param), literal(f.Params[param]))
	}
	fmt.Fprintf(&out, "};\n\ntest(%s, async ({ page: page0 }) => {\n", literal(name))
	tabs := []int{0}
	for i, s := range f.Steps {
		e := exported{Step: s, number: i + 1, page: fmt.Sprint("page", s.Tab), unused: maps.Clone(s.With)}
		lines := e.lines(f.Steps[i+1:], i > 0 && !slices.Contains(omitted, i))
		if lines == nil {
			omitted = append(omitted, e.number)
		} else if tabs = append(tabs, s.Expect.Opens); !slices.Contains(tabs, s.Tab) {
			lines, tabs = slices.Insert(lines, 0, "const "+e.page+" = await page0.context().newPage();"), append(tabs, s.Tab)
		}
		for _, line := range append(mapEach(e.notes, func(note string) string { return "// " + note }), lines...) {
			fmt.Fprintf(&out, "  %s\n", line)
		}
		notes = append(notes, e.notes...)
	}
	return out.String() + "});\n\n" + playwrightHelpers, omitted, notes
}

// exported is a step on its way into a test.
type exported struct {
	Step
	number int
	page   string
	// unused has the arguments that no code has been written for, so that none is dropped unnoticed.
	unused map[string]any
	notes  []string
}

func (e *exported) note(text string) {
	// It becomes a comment, which a line break would end.
	e.notes = append(e.notes, strings.Join(strings.Fields(fmt.Sprintf("Step %d, %s, %s", e.number, e.Op, text)), " "))
}

// leaveOut notes why the step has no code, and returns that.
func (e *exported) leaveOut(why string) string {
	e.note("is left out: " + why + ".")
	return ""
}

func (e *exported) take(name string) any {
	delete(e.unused, name)
	return e.With[name]
}

func (e *exported) takeText(name string) string {
	text, _ := e.take(name).(string)
	return text
}

// lines is nil for a step that is left out. Follows says whether the step before it is in the test.
func (e *exported) lines(later []Step, follows bool) (lines []string) {
	page, wanted := e.page, e.Expect
	say := func(given bool, format string, args ...any) {
		if given {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	do := ""
	if !e.Has(action.OnDialog) {
		if do = e.call(); do == "" {
			return nil
		}
	} else if !follows {
		e.leaveOut("the step that opens its dialog is not in the test")
		return nil
	}
	if delete(e.unused, "force"); len(e.unused) > 0 {
		e.note("is written without " + strings.Join(slices.Sorted(maps.Keys(e.unused)), ", ") + ", which the export lacks.")
	}
	answers := dialogAnswers(later)
	say(do != "" && answers != nil, "answerDialogs(%s, %s);", page, listCode(answers))
	say(wanted.Opens > 0, `const opening%d = %s.waitForEvent("popup");`, wanted.Opens, page)
	say(wanted.Download != "", `const download%d = %s.waitForEvent("download");`, e.number, page)
	say(do != "", "await %s;", do)
	say(do == "", "// The dialog was answered above.")
	if say(wanted.Opens > 0, "const page%d = await opening%[1]d;", wanted.Opens); wanted.Opens > 0 {
		page = fmt.Sprint("page", wanted.Opens)
	}
	say(wanted.Download != "", "expect((await download%d).suggestedFilename()).toMatch(%s);",
		e.number, regExp("^", wanted.Download, "$", ".*"))
	say(wanted.Closes, "await expect.poll(() => %s.isClosed()).toBe(true);", page)
	say(wanted.URL != "", "await expect(%s).toHaveURL(%s);", page, addressCode(wanted.URL))
	const showing = "await expect.poll(() => shows(%s, (frame) => frame.getByText(%s))).toBe(%t);"
	say(wanted.Shows != "", showing, page, regExp("", wanted.Shows, "", ".*"), true)
	say(wanted.Appears != "", showing, page, regExp("", wanted.Appears, "", ".*"), true)
	say(wanted.Gone != "", showing, page, regExp("", wanted.Gone, "", ".*"), false)
	return lines
}

// dialogAnswers has the code that answers each of the dialogs which come next.
func dialogAnswers(later []Step) (answers []string) {
	for _, s := range later {
		if !s.Has(action.OnDialog) {
			break
		}
		answers = append(answers, fmt.Sprintf("(dialog) => dialog.%s(%s)",
			s.Op, map[bool]string{true: s.valueCode()}[s.Value != nil && s.Is(action.Accept)]))
	}
	return answers
}

func (s Step) valueCode() string {
	switch {
	case s.Secret != "":
		return "secret(" + variable(s.Secret) + ")"
	case s.Value == nil:
		return `""`
	}
	return code(*s.Value, "")
}

// call is empty for a step that is left out.
func (e *exported) call() string {
	on := "undefined"
	if e.Target != nil {
		on = locatorCode(e.Target, e.page)
	}
	switch action.Op(e.Op) {
	case Navigate:
		e.take("newTab")
		return fmt.Sprintf("%s.goto(%s)", e.page, code(e.URL, "encodeURIComponent"))
	case "back", "forward", "reload", Close:
		return fmt.Sprintf("%s.%s()", e.page,
			map[string]string{"back": "goBack", "forward": "goForward", "reload": "reload", Close: "close"}[e.Op])
	case Ask:
		e.note("became page.pause(), which waits for the person only with --headed.")
		return e.page + ".pause()"
	case action.PressKeys:
		return fmt.Sprintf(`pressKeys(%s, "", %s, %s)`, e.page, e.keysCode(*e.Value), on)
	case action.Keys:
		return fmt.Sprintf("pressKeys(%s, %s, %s)", e.page, e.valueCode(), e.keysCode(e.takeText("keys")))
	case action.Scroll:
		return fmt.Sprintf("scroll(%s, %s, %s)", e.page, e.valueCode(), on)
	case "eval":
		expression := code(e.takeText("expression"), "inScript")
		if e.Target != nil {
			return e.leaveOut("the export runs no script on an element")
		}
		return fmt.Sprintf("run(%s, %s)", e.page, expression)
	case action.Wait, WaitFor:
		return e.wait(on)
	}
	if e.IsTool() || e.Is(action.SelectText) {
		return e.leaveOut("Playwright has nothing like it, or the export does not write it")
	}
	if e.Target == nil || e.Is(action.Drag) && e.To == nil {
		return e.leaveOut("it goes by a point or a description in with, and the export needs a target")
	}
	return e.callOn(on)
}

func (e *exported) callOn(on string) string {
	switch value := e.valueCode(); action.Op(e.Op) {
	case action.Click:
		return fmt.Sprintf("%s.click(%s)", on, e.pointer())
	case action.DoubleClick:
		return fmt.Sprintf("%s.dblclick(%s)", on, e.pointer())
	case action.RightClick:
		return fmt.Sprintf("%s.click(%s)", on, e.pointer(`button: "right"`))
	case action.Hover:
		return fmt.Sprintf("%s.hover(%s)", on, e.pointer())
	case action.Expand, action.Collapse:
		return fmt.Sprintf("setExpanded(%s, %t)", on, e.Is(action.Expand))
	case action.Focus, action.Clear:
		return fmt.Sprintf("%s.%s()", on, e.Op)
	case action.SetValue:
		return fmt.Sprintf("setValue(%s, %s%s)", on, value, map[bool]string{true: ", true"}[e.Target.ByValue])
	case action.Select:
		return fmt.Sprintf("choose(%s, %s%s)", on, value, map[bool]string{true: ", true"}[e.Target.ByValue])
	case action.Type:
		return fmt.Sprintf("append(%s, %s)", on, value)
	case action.Toggle:
		return fmt.Sprintf("toggle(%s, %s)", on, value)
	case action.Upload:
		return fmt.Sprintf("upload(%s, %s)", on, listCode(mapEach(e.Files, func(file string) string { return code(file, "") })))
	case action.Drag:
		return fmt.Sprintf("%s.dragTo(%s, { sourcePosition: %s, targetPosition: %s })",
			on, locatorCode(e.To, e.page), positionCode(e.Target), positionCode(e.To))
	}
	return e.leaveOut("the export does not write it")
}

// pointer is the options of a click or a hover.
func (e *exported) pointer(options ...string) string {
	if e.Target.At != nil {
		options = append(options, "position: "+positionCode(e.Target))
	}
	if given := e.take("modifiers"); given != nil {
		// It is a text or a list, and was checked with the flow.
		bits, _ := action.ParseModifiers([]string{strings.Trim(fmt.Sprint(given), "[]")})
		options = append(options, "modifiers: "+literal(action.ModifierNames(bits)))
	}
	if options == nil {
		return ""
	}
	return "{ " + strings.Join(options, ", ") + " }"
}

// keysCode lists the presses under Playwright's names, which are the DOM's.
func (e *exported) keysCode(template string) string {
	chords, err := action.ParseKeys(pattern.Plain(template))
	if err != nil {
		e.note("takes keys from a parameter, whose value must use Playwright's names, such as Control+ArrowDown.")
		return "(" + code(template, "") + `).split(" ")`
	}
	return listCode(mapEach(chords, func(chord action.Chord) string {
		// Pillion takes either modifier for an editing shortcut, on every system.
		if held, key, _ := strings.Cut(chord.String(), "+"); (held == "Control" || held == "Meta") &&
			slices.Contains([]string{"a", "c", "x", "v", "z", "y", "Shift+Z"}, key) {
			return literal("ControlOrMeta+" + key)
		}
		return literal(chord.String())
	}))
}

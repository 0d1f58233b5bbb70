package action

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

// Longer text is inserted at once, as a paste or an input method would.
const longestTyped = 200

type keyEvent = input.DispatchKeyEventParams

// Press sends one chord: the modifiers down, the key down and up, the modifiers up.
func Press(ctx context.Context, p *page.Page, chord Chord) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	down := keyEvent{Type: "rawKeyDown", Key: chord.key.name, Code: chord.key.code, WindowsVirtualKeyCode: chord.key.keyCode}
	chord.modifiers, down.Commands = chord.onPlatform(p.Traits().Mac)
	if down.Modifiers = chord.modifiers; chord.modifiers&^shift == 0 && chord.key.text != "" {
		down.Type, down.Text, down.UnmodifiedText = "keyDown", chord.key.text, chord.key.text
	}
	before, after := modifierEvents(chord.modifiers)
	up := keyEvent{
		Type: "keyUp", Key: down.Key, Code: down.Code, WindowsVirtualKeyCode: down.WindowsVirtualKeyCode,
		Modifiers: down.Modifiers,
	}
	return handled(ctx, p, sendKeys(p, slices.Concat(before, []keyEvent{down, up}, after)...)...)
}

// modifierEvents returns the events that put modifiers down, and those that lift them.
func modifierEvents(held int64) (down, up []keyEvent) {
	for _, m := range modifierKeys {
		if held&m.bit == 0 {
			continue
		}
		event := keyEvent{
			Type: "rawKeyDown", Key: m.key.name, Code: m.key.code, WindowsVirtualKeyCode: m.key.keyCode,
			Modifiers: held, Location: 1,
		}
		down = slices.Insert(down, 0, event)
		held &^= m.bit
		event.Type, event.Modifiers = "keyUp", held
		up = append(up, event)
	}
	return down, up
}

func sendKeys(p *page.Page, events ...keyEvent) (replies []cdp.Reply[cdp.Empty]) {
	for _, event := range events {
		replies = append(replies, cdp.Send(p.Session(), input.DispatchKeyEvent, event))
	}
	return replies
}

// holdModifiers puts the step's modifiers down for the mouse events that follow.
func (a *Actor) holdModifiers() (letGo func()) {
	down, up := modifierEvents(a.toHold)
	sendKeys(a.page, down...)
	a.held = a.toHold
	return func() {
		a.held = 0
		sendKeys(a.page, up...)
	}
}

func (a *Actor) pressNamed(ctx context.Context, keys string) error {
	chord, _ := parseChord(keys)
	return a.pressChord(ctx, chord)
}

func (a *Actor) pressChord(ctx context.Context, chord Chord) error {
	if err := a.sending(ctx); err != nil {
		return err
	}
	return Press(ctx, a.page, chord)
}

// insert puts text at the caret without a key, so that no line break acts as Enter.
func (a *Actor) insert(ctx context.Context, text string) error {
	if err := a.sending(ctx); err != nil {
		return err
	}
	return handled(ctx, a.page, cdp.Send(a.page.Session(), input.InsertText, input.InsertTextParams{Text: text}))
}

// compose is insert between the key events that a phone's keyboard sends, for pages that act on keyup.
func (a *Actor) compose(ctx context.Context, text string) error {
	if err := a.sending(ctx); err != nil {
		return err
	}
	const composing = 229
	sendKeys(a.page, keyEvent{Type: "rawKeyDown", Key: "Unidentified", WindowsVirtualKeyCode: composing})
	inserted := cdp.Send(a.page.Session(), input.InsertText, input.InsertTextParams{Text: text})
	return handled(ctx, a.page, append(
		sendKeys(a.page, keyEvent{Type: "keyUp", Key: "Unidentified", WindowsVirtualKeyCode: composing}), inserted)...)
}

// typeText presses a key for each character of one short line, for pages that listen to keys.
func (a *Actor) typeText(ctx context.Context, text string) error {
	if utf8.RuneCountInString(text) > longestTyped || strings.ContainsAny(text, "\r\n\t") {
		return a.insert(ctx, text)
	}
	for text != "" {
		var err error
		// Characters that a US keyboard cannot type are inserted together, which keeps joined emoji whole.
		end := strings.IndexFunc(text+" ", func(r rune) bool { return r >= ' ' && r <= '~' })
		if end > 0 {
			err = a.insert(ctx, text[:end])
		} else {
			end = 1
			chord := Chord{key: keysByName[text[:1]]}
			if chord.key.shifted {
				chord.modifiers = shift
			}
			err = a.pressChord(ctx, chord)
		}
		if err != nil {
			return err
		}
		text = text[end:]
	}
	return nil
}

// Focused returns the element with keyboard focus; its Node is 0 if there is none.
func Focused(ctx context.Context, view *snapshot.View) (snapshot.Element, error) {
	d, err := view.Page().Main(ctx)
	for err == nil {
		var node page.Node
		if node, err = d.Engine().Focused(ctx); err != nil || node == 0 {
			break
		}
		inner := snapshot.FrameIn(ctx, d, node)
		if inner == nil {
			return view.Describe(ctx, d, node)
		}
		d = inner
	}
	return snapshot.Element{Document: d}, err
}

// keys types a step's text at its target or wherever the focus is, then presses its chords.
func (a *Actor) keys(ctx context.Context, step Step) error {
	if !a.MayPaste && step.Pastes() {
		return ErrPersonsClipboard
	}
	element, err := a.keysTarget(ctx, step)
	if err != nil {
		return err
	}
	if len(step.Chords) == 0 {
		return a.typeAtFocus(ctx, element, step.value())
	}
	if err := a.partway(a.typeAtFocus(ctx, element, step.value())); err != nil {
		return err
	}
	if a.leftPage() {
		return fault.New(fault.OperationUncertain,
			"The page changed while the text was typed, so the keys were not pressed. Take a snapshot.")
	}
	return a.pressAll(ctx, element.Document, step.Chords)
}

func (a *Actor) keysTarget(ctx context.Context, step Step) (snapshot.Element, error) {
	if step.Target.Given() && step.Target.Ref != PageRef {
		element, f, err := a.enabledField(ctx, step)
		if err == nil {
			err = a.checkInReach(ctx, element, f.Node)
		}
		if err == nil {
			err = a.takeKeyboard(ctx, element, f.Node, script.KeepCaret)
		}
		return element, err
	}
	if err := a.View.Discover(ctx); err != nil {
		return snapshot.Element{}, err
	}
	element, err := Focused(ctx, a.View)
	if err == nil {
		a.result.Element = element
		err = a.Aimed(step, element)
	}
	return element, err
}

// ErrPersonsClipboard refuses the clipboard of a browser that shares the person's.
var ErrPersonsClipboard = fault.New(fault.NotAllowed,
	"This browser uses the person's own clipboard, which agents may not. "+
		"They can allow it in Pillion's settings (agentClipboard); or type the text instead.")

func (a *Actor) typeAtFocus(ctx context.Context, element snapshot.Element, text string) error {
	if text == "" {
		return nil
	}
	f := field{Kind: "none"}
	if element.Node != 0 {
		var err error
		if f, err = fieldAt(ctx, element.Document, element.Node); err != nil {
			return err
		}
	}
	if f.takesText() && f.Focused {
		return a.enter(ctx, element, f, text, script.KeepCaret)
	}
	if strings.Contains(text, "\n") {
		return fault.New(fault.ValueRejected,
			"No text field has the focus, so a line break would be lost and nothing was typed. "+
				"Click the field first, or press enter between the lines.")
	}
	a.found(NoFieldFocused, "")
	if err := a.begin(ctx, element.Document); err != nil {
		return err
	}
	if err := a.deliver(ctx, func() error { return a.typeText(ctx, text) }); err != nil {
		return err
	}
	return a.settle(ctx)
}

func (a *Actor) pressAll(ctx context.Context, d *page.Document, chords []Chord) error {
	if err := a.begin(ctx, d); err != nil {
		return err
	}
	for i, chord := range chords {
		last := i == len(chords)-1
		if err := a.sending(ctx); err != nil {
			return err
		}
		err := Press(ctx, a.page, chord)
		if last && (err == nil || endedByPage(err)) {
			a.result.Input = Sent
		}
		if err != nil {
			return err
		}
		if !last && a.follower.Loading().Left() {
			return fault.New(fault.OperationUncertain,
				"The page navigated after key %d of %d, so the rest were not pressed. Take a snapshot.", i+1, len(chords))
		}
	}
	return a.settle(ctx)
}

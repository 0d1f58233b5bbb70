package action

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/tab/script"
)

// An editor does not expose its document, so this file operates it as a person would: by select-all, copy and paste.
// See frontend/page/engine/editors.ts.

// selectAll selects an editor's whole document, and returns it.
func (e entry) selectAll(ctx context.Context) (script.Copied, error) {
	if err := e.selectOwnText(ctx); err != nil {
		return script.Copied{}, err
	}
	whole, err := e.engine().Copy(ctx, e.old.Node)
	whole.Text = unlessEmptyLine(whole.Text)
	return whole, err
}

// selectOwnText selects all of the target and nothing else, or fails. In a block editor the shortcut can reach further.
func (e entry) selectOwnText(ctx context.Context) error {
	byShortcut, err := e.engine().PrepareSelectAll(ctx, e.old.Node)
	if err == nil && byShortcut {
		// An editor that keeps its own selection learns of it from the shortcut.
		chord, _ := parseChord("ctrl+a")
		err = Press(ctx, e.page, chord)
	}
	if err != nil {
		return err
	}
	within, err := e.engine().KeepsSelection(ctx, e.old.Node)
	if within || err != nil {
		return err
	}
	// Only a click makes such an editor forget the wider selection.
	if err := e.partway(e.press(ctx, e.element, Click)); err != nil {
		return err
	}
	if err := giveFocus(ctx, e.element, e.old.Node, script.SelectAll); err != nil {
		return err
	}
	if within, err = e.engine().KeepsSelection(ctx, e.old.Node); within && e.old.Kind == "rich" || err != nil {
		return err
	}
	return fault.New(fault.ValueRejected, "%s cannot be selected without the text around it, so its text was not replaced. "+
		"Use select_text on the words to change, and then type.", e.element)
}

// unlessEmptyLine treats a lone line break as no text: an empty editor copies as one line break, just like an
// editor that contains one.
func unlessEmptyLine(text string) string {
	if text == "\n" {
		return ""
	}
	return text
}

// caretToEnd is called after selectAll, so that no later key replaces the document.
func (e entry) caretToEnd(ctx context.Context) error {
	chord, _ := parseChord("arrowright")
	return Press(context.WithoutCancel(ctx), e.page, chord)
}

// wholeText reads an editor's document, and leaves the caret at its end.
func (e entry) wholeText(ctx context.Context) (script.Copied, error) {
	whole, err := e.selectAll(ctx)
	if e.page.State().Blocked() != nil {
		return whole, err
	}
	return whole, cmp.Or(err, e.caretToEnd(ctx))
}

// paste replaces the selection, with no indent or bracket added.
func (e entry) paste(ctx context.Context, text string) error {
	if text == "" {
		return e.pressNamed(ctx, "backspace")
	}
	if err := e.sending(ctx); err != nil {
		return err
	}
	if taken, err := e.engine().Paste(ctx, e.old.Node, text); taken || err != nil {
		return err
	}
	return e.insert(ctx, text)
}

// pasteAndRead is paste, and then wholeText unless the editor has gone.
func (e entry) pasteAndRead(ctx context.Context, text string) (now script.Copied, err error) {
	if _, readable, err := e.write(ctx, e.paste, text); !readable {
		return now, err
	}
	return e.wholeText(ctx)
}

func (e entry) intoCode(ctx context.Context) error {
	if err := e.takeKeyboard(ctx, e.element, e.old.Node, script.KeepCaret); err != nil {
		return err
	}
	if e.caret == script.KeepCaret {
		// Reading the whole document would move the caret.
		_, readable, err := e.write(ctx, e.paste, e.text)
		if readable {
			e.found(PastedAtCaret, "")
		}
		return err
	}
	read, wanted := e.selectAll, e.text
	if !e.replaces() {
		read = e.wholeText
	}
	old, err := read(ctx)
	if err != nil {
		return err
	}
	if !e.replaces() {
		wanted = old.Text + e.text
	}
	now, err := e.pasteAndRead(ctx, e.text)
	switch {
	case err != nil || !now.Known:
		return err
	case now.Text == unlessEmptyLine(wanted), !e.replaces() && old.Text == "" && now.Text == "\n"+wanted:
		e.verified(Document, sizeOf(wanted))
		return nil
	case !old.Known && !e.replaces() && strings.HasSuffix(now.Text, e.text):
		e.found(Unchecked, "")
		return nil
	}
	return e.refuseCode(ctx, old, now, wanted)
}

func sizeOf(text string) string {
	if lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1; lines > 1 {
		return fmt.Sprintf("%d lines, %d characters", lines, quote.Length(text))
	}
	return field{}.shown(text)
}

func (e entry) refuseCode(ctx context.Context, old, now script.Copied, wanted string) error {
	why := madeIt(field{Value: now.Text}, wanted)
	if !old.Known {
		return rejected(e.element,
			"%s. Its old text could not be read, so nothing was put back; undo with ctrl+z if needed.", why)
	}
	if now.Text == old.Text {
		return rejected(e.element, "its text stays as it was. It may be read-only.")
	}
	if _, err := e.selectAll(ctx); err != nil {
		return err
	}
	restored, err := e.pasteAndRead(ctx, old.Text)
	if err != nil {
		return err
	}
	if !restored.Known || restored.Text != old.Text {
		return rejected(e.element, "%s. Its old text could not be put back; undo with ctrl+z, and read it.", why)
	}
	return rejected(e.element, "%s. It was set back to its old text, which was read back whole.", why)
}

// intoRichText never puts old text back, since that would lose its formatting.
func (e entry) intoRichText(ctx context.Context) error {
	if err := e.takeKeyboard(ctx, e.element, e.old.Node, e.caret); err != nil {
		return err
	}
	send := e.typeText
	if e.replaces() {
		send = func(ctx context.Context, text string) error {
			if err := e.selectOwnText(ctx); err != nil {
				return err
			}
			return e.overwrite(ctx, text)
		}
	}
	now, readable, err := e.write(ctx, send, e.text)
	if !readable || e.accept(now) {
		return err
	}
	if taken, err := e.wasTaken(ctx, now); taken || err != nil {
		return err
	}
	if e.replaces() {
		// The editor may have its own model, which accepts the whole paste, and render only part of it.
		if _, err := e.selectAll(ctx); err != nil {
			return err
		}
		if now, readable, err = e.write(ctx, e.paste, e.text); !readable || e.accept(now) {
			return err
		}
		whole, err := e.wholeText(ctx)
		if err != nil {
			return err
		}
		if whole.Known && compareText(field{Kind: "rich", Value: whole.Text}, e.text, true) == same {
			e.verified(Document, sizeOf(e.text))
			return nil
		}
	}
	if now.Value == e.old.Value {
		return rejected(e.element, "%s. The old value stays.", madeIt(now, e.text))
	}
	return rejected(e.element, "%s. Take a snapshot, and undo with ctrl+z if needed.", madeIt(now, e.text))
}

// intoTerminal only presses keys: a terminal shows its program's output, not a value to read back or restore.
func (e entry) intoTerminal(ctx context.Context) error {
	switch {
	case e.replaces():
		return fault.Invalid(
			"%s is a terminal, which has no value to replace. Use type, and press enter to run a line.", e.element)
	case strings.ContainsAny(e.text, "\r\n"):
		return fault.Invalid("%s is a terminal, where a line break would run the line, so nothing was typed. "+
			"Type one line, then press enter.", e.element)
	}
	if err := e.awaitPrompt(ctx); err != nil {
		return err
	}
	if err := e.takeKeyboard(ctx, e.element, e.old.Node, script.KeepCaret); err != nil {
		return err
	}
	if err := e.deliver(ctx, func() error { return e.typeText(ctx, e.text) }); err != nil {
		return err
	}
	e.found(TypedInTerminal, "")
	return e.settle(ctx)
}

// awaitPrompt gives a blank terminal time to show something, since one that is still connecting drops its keys.
func (e entry) awaitPrompt(ctx context.Context) error {
	const timeout = 5 * time.Second
	if strings.TrimSpace(e.old.Value) != "" {
		return nil
	}
	return retry.Until(retry.Every(ctx, lookAgain), func(waited time.Duration) (bool, error) {
		screen, err := e.selectByDragging(ctx)
		e.result.Input = NotSent // Selecting sends nothing to the terminal's program.
		if fault.CodeOf(err) == fault.TargetNotFound {
			return true, nil // The program listens to the mouse, so it is running.
		}
		return strings.TrimSpace(screen.Text) != "" || waited > timeout, err
	})
}

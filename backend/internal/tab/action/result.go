package action

import (
	"context"
	"time"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/effects"
	"pillion/backend/internal/tab/locator"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
)

// Input is how far a step's input got. Scrolling to the target, pointing at it and focusing it do not count.
type Input string

// The stages of input.
const (
	// NotSent means that the page saw none of it.
	NotSent Input = ""
	// Unknown means that some or all of it was sent, and nothing more is known.
	Unknown Input = "unknown"
	// Sent means that the browser gave all of it to the page.
	Sent Input = "sent"
	// Confirmed means that the target reported it, or showed its effect.
	Confirmed Input = "confirmed"
)

// Done reports whether all the input reached the page, so that repeating the step would do it twice.
func (i Input) Done() bool { return i == Sent || i == Confirmed }

// Result is the outcome of a step. It is kept up to date, so it is valid even when the step is cut short.
type Result struct {
	// Element is the target; it is zero for the page and for a dialog.
	Element snapshot.Element
	// Recorded and Dropped describe the target and a drag's end for a later visit.
	Recorded, Dropped *locator.Recorded
	// OnSecret is set when the target is a field for a password, a code or a card.
	OnSecret bool
	Input    Input
	Finding  Finding
	// Choice is what the person needs beside the target to know the step: its keys, option, files or dialog. It is unmasked.
	Choice string
	// Verified is set when the step's effect was read back, so that nothing more need be waited for.
	Verified bool
	// MovedView is set when the page was scrolled, so that other lines are in view.
	MovedView bool
	// Effects is what its last input caused; nil if it sent none.
	Effects *effects.Step
	Settled
}

// Finding is what a step learned of its own effect.
type Finding struct {
	Kind FindingKind
	// Value is quoted and masked, ready for a reply.
	Value string
}

// Gives reports whether the finding says that its target has this value.
func (f Finding) Gives(value string) bool {
	return (f.Kind == Now || f.Kind == Reformatted) && f.Value == quote.Text(quote.Cut(value, longestShown))
}

// FindingKind says what a Finding's value is.
type FindingKind int

// The kinds of finding.
const (
	NoFinding FindingKind = iota
	// Now, Already and Reformatted carry the value or state that the target has.
	Now
	Already
	Reformatted
	// Document carries an editor's whole text, or its size, which was read back and is as wanted.
	Document
	// FilledSecret is a saved secret that was read back. RepeatedCode also carries the time until the next code.
	FilledSecret
	RepeatedCode
	PastedAtCaret
	TypedInTerminal
	Selected
	IsVisible
	// Unchecked applies until the value has been read back. Replaced means that the target left the page first.
	Unchecked
	Replaced
	// Redrawn carries the value of the field that has taken the target's place.
	Redrawn
	FocusMovedOn
	// Consumed carries what is left in a field whose page has moved the text elsewhere.
	Consumed
	HasFocus
	NoFieldFocused
	AsksForFiles
	ReceivedFiles
	ClickedOption
	Dropped
	AnsweredDialog
	InView
	ScrolledTo
	AtScrollEnd
	TurnedWheel
	// FindingKinds counts the kinds.
	FindingKinds
)

func (a *Actor) found(kind FindingKind, value string) { a.result.Finding = Finding{kind, value} }

// verified records an effect that was read back. That also confirms the input, if any was needed.
func (a *Actor) verified(kind FindingKind, value string) {
	a.found(kind, value)
	if a.result.Verified = true; a.result.Input != NotSent {
		a.result.Input = Confirmed
	}
}

// sending must be called before each piece of input. After an error, nothing may be sent.
func (a *Actor) sending(ctx context.Context) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	a.result.Input = Unknown
	return nil
}

// deliver sends the last or only piece of a step's input.
func (a *Actor) deliver(ctx context.Context, send func() error) error {
	err := a.sending(ctx)
	if err == nil {
		err = send()
	}
	if err == nil {
		a.result.Input = Sent
	}
	return err
}

// partway is called after input that is only a step's first part, such as the click that opens a list.
func (a *Actor) partway(err error) error {
	if a.result.Verified = false; a.result.Input != NotSent {
		a.result.Input = Unknown
	}
	return err
}

// lateReply is how long a call that has been cut short still waits to learn whether its input arrived.
const lateReply = 250 * time.Millisecond

// handled waits until the page has dealt with input.
func handled(ctx context.Context, p *page.Page, replies ...cdp.Reply[cdp.Empty]) error {
	err := awaitAll(ctx, effects.BusyLimit, replies)
	if err != nil && ctx.Err() != nil && p.State().Blocked() == nil &&
		awaitAll(context.WithoutCancel(ctx), lateReply, replies) == nil {
		return nil
	}
	return err
}

func awaitAll(ctx context.Context, timeout time.Duration, replies []cdp.Reply[cdp.Empty]) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for _, reply := range replies {
		if _, err := reply.Wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

// notDone ends a sentence about a target that cannot be used. It may be a later part of a step, such as an option.
func (a *Actor) notDone() string {
	if a.result.Input == NotSent {
		return "so nothing was done"
	}
	return "so the step stopped there, after its first input"
}

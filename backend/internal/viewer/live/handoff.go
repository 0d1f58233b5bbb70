package live

import (
	"context"
	"slices"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/quote"
)

const maxNote = 2000

func (v handOffCommands) takeOver(ctx context.Context, _ none) error {
	tab, err := v.seenTab(ctx)
	if err == nil {
		v.server.Control.TakeOver(tab)
	}
	return err
}

// Note is the person's message to the agent when they hand back.
type Note struct {
	Note string `json:"note"`
}

func (v handOffCommands) handBack(ctx context.Context, args Note) error {
	tab, err := v.seenTab(ctx)
	if err != nil {
		return err
	}
	v.server.awaitInput(ctx, tab)
	v.person.ForgetPress()
	v.server.update(func() { v.chosen = false })
	v.server.Control.HandBack(tab, quote.Cut(args.Note, maxNote))
	return nil
}

// Verdict answers an Approval.
type Verdict struct {
	ID     int64  `json:"id"`
	Answer string `json:"answer" enum:"once,always,never,no"`
}

func (v handOffCommands) approve(_ context.Context, args Verdict) error {
	changesFlow := func(a control.Approval) bool { return a.ID == args.ID && a.Topic == control.AboutFlow }
	if args.Answer != string(control.NotNow) && slices.ContainsFunc(v.server.Control.State().Approvals, changesFlow) {
		if err := v.checkTrusted(); err != nil {
			return err
		}
	}
	return v.server.Control.Answer(args.ID, control.Choice(args.Answer))
}

// cleanPage rids the page that the person sees of whatever an agent's script left in it.
func (v handOffCommands) cleanPage(ctx context.Context, _ none) error {
	tab, err := v.seenTab(ctx)
	if err != nil {
		return err
	}
	p, err := v.personsPage(ctx)
	if err != nil {
		return err
	}
	if tab.State.Trust.Tampered() != nil && len(tab.State.Mocks()) > 0 {
		tab.State.NoteEndedByPerson()
		tab.EndAlterations()
	}
	if err := v.server.Control.Clean(ctx, tab, p); err != nil {
		return err
	}
	if tab.State.Trust.Alone() {
		return p.Reload(ctx)
	}
	// Script in its opener or a pop-up could reach into it again.
	return tabCommands(v).duplicateTab(ctx, TabID{tab.ID})
}

package live

import (
	"context"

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
	return v.server.Control.Answer(args.ID, control.Choice(args.Answer))
}

package action

import (
	"context"
	"time"

	"pillion/backend/internal/tab/autofill"
)

// fillSecret replaces a field's value with a part of a saved sign-in.
func (a *Actor) fillSecret(ctx context.Context, step Step) error {
	element, f, err := a.enabledField(ctx, step)
	if err == nil {
		err = a.checkEditable(ctx, element, f)
	}
	if err != nil {
		return err
	}
	target, err := autofill.Check(ctx, element.Document, f.Node, step.Secret.Part)
	if err != nil {
		return err
	}
	secret, err := a.Reveal(ctx, step.Secret, target.Origin)
	if err == nil {
		err = a.begin(ctx, element.Document)
	}
	if err == nil {
		err = a.sending(ctx)
	}
	if err != nil {
		return err
	}
	if sent, err := target.Fill(ctx, secret.Value); !sent {
		a.result.Input = NotSent
		return err
	} else if err != nil {
		return err
	}
	a.result.Input = Sent
	now, readable, err := a.readBack(ctx, element, f)
	if !readable {
		return err
	}
	switch kept, err := target.Contains(ctx, now.Value, secret.Value); {
	case err != nil:
		return err
	case !kept:
		return rejected(element, "the page changed or emptied it afterwards. Look at what the page says.")
	case secret.RepeatsFor > 0:
		a.verified(RepeatedCode, (secret.RepeatsFor + time.Second).Truncate(time.Second).String())
	default:
		a.verified(FilledSecret, "")
	}
	return nil
}

// Package autofill puts saved sign-ins into pages, for an agent or the person, and keeps track of them there.
package autofill

import (
	"context"
	"errors"
	"fmt"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
)

// The reasons why a field gets no secret.
var (
	ErrWrongField = errors.New("it is the wrong kind of field")
	ErrInsecure   = errors.New("its page is not encrypted")
	ErrTooShort   = errors.New("it takes fewer characters than the secret has")
	ErrMoved      = errors.New("the page moved the focus or changed the field")
	// ErrPartly is the only one that comes after some input.
	ErrPartly = errors.New("only the first of its boxes took their digits")
)

var fieldFor = map[signin.Part]string{
	signin.Username: "A user name goes only into a one-line text field.",
	signin.Password: "A password goes only into a password field; if the page has revealed it, hide it again.",
	signin.Code:     "A code goes only into a one-line field, or a row of boxes.",
}

// Field is a field that may take one part of a sign-in of Origin.
type Field struct {
	Origin string

	document *page.Document
	node     page.Node
	part     signin.Part
}

// Check validates a field before any secret is fetched for it.
func Check(ctx context.Context, d *page.Document, node page.Node, part signin.Part) (Field, error) {
	target, err := d.Engine().SecretTarget(ctx, node, script.SignInPart(part))
	switch trust := &d.Page().TabState().Trust; {
	case err != nil:
	case !target.Fits:
		err = refused(fault.NotAllowed, ErrWrongField, fieldFor[part])
	case !target.Secure:
		err = refused(fault.NotAllowed, ErrInsecure,
			"A sign-in is filled only over HTTPS or on this computer; open the site's https address.")
	default:
		err = unclean(trust, trust.Tampered())
	}
	return Field{target.Origin, d, node, part}, err
}

func refused(code fault.Code, why error, next string) error {
	return fault.New(code, "The field gets no secret, because %w. %s", why, next)
}

func unclean(trust *page.Trust, why error) error {
	if why == nil {
		return nil
	}
	next := fault.OpenCleanTab
	if trust.Alone() {
		next = fault.ReloadForSecret
	}
	return fault.Advised(fault.NotAllowed, next, "The field gets no secret, because %w.", why)
}

// Fill replaces the field's value. Sent is false when the page certainly saw none of it.
func (f Field) Fill(ctx context.Context, secret string) (sent bool, err error) {
	trust := &f.document.Page().TabState().Trust
	if err := unclean(trust, trust.Entrust()); err != nil {
		return false, err
	}
	outcome, err := f.document.Engine().FillSecret(ctx, f.node, script.SignInPart(f.part), f.Origin, secret)
	switch outcome {
	case "refused":
		return false, refused(fault.TargetDisabled, ErrMoved, "Look at the page, and try again.")
	case "tooLong":
		return false, refused(fault.ValueRejected, ErrTooShort, fmt.Sprintf("Check that it is the field for the %s.", f.part))
	case "partly":
		return true, fault.New(fault.ValueRejected,
			"The code is incomplete, because %w. Look at the page, and fill it again.", ErrPartly)
	}
	return true, err
}

// Contains reports whether the field, whose value is given, has kept the secret.
func (f Field) Contains(ctx context.Context, value, secret string) (bool, error) {
	if f.part != signin.Code || value == secret {
		return value == secret, nil
	}
	code, err := f.document.Engine().CodeIn(ctx, f.node)
	return code == secret, err
}

package signin

import (
	"context"
	"slices"
	"strings"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/quote"
)

// A code with less time left would be stale when its form is sent, so the next one is awaited.
const minCodeLife = 3 * time.Second

// Secret is a value on its way into a field.
type Secret struct {
	Value string
	// RepeatsFor is set for a code that was given before, and is the time until the next. Many sites take each only once.
	RepeatsFor time.Duration
}

// Find returns the sign-in that a reference names, if it has that part and origin is one of its sites.
func (v *Vault) Find(ctx context.Context, wanted Reference, origin string) (Summary, error) {
	e, err := v.find(ctx, wanted, origin)
	return e.summary(), err
}

func (v *Vault) find(ctx context.Context, wanted Reference, origin string) (entry, error) {
	content, err := v.read(ctx)
	if err != nil {
		return entry{}, unavailable(ctx, "The saved sign-ins cannot be used. %w", err)
	}
	at := indexOf(content.entries, wanted.Name)
	if at < 0 {
		var names []string
		for _, fitting := range v.For(origin) {
			names = append(names, fitting.Name)
		}
		if names == nil {
			return entry{}, fault.Advised(fault.InvalidRequest, fault.AskForSignIn,
				"No sign-in is saved as %s, nor any for %s.", quote.Text(quote.Cut(wanted.Name, maxName)), origin)
		}
		return entry{}, fault.Invalid("No sign-in is saved as %s. For %s there is: %s.",
			quote.Text(quote.Cut(wanted.Name, maxName)), origin, strings.Join(names, ", "))
	}
	switch e := content.entries[at]; {
	case !slices.Contains(e.Sites, origin):
		return entry{}, fault.New(fault.NotAllowed,
			"%s is saved for %s, and this field is in a frame of %s. Only the person can change its sites.",
			e.Name, strings.Join(e.Sites, ", "), origin)
	case !e.summary().Has(wanted.Part):
		return entry{}, fault.Advised(fault.InvalidRequest, fault.AskForSignIn, "The sign-in %s has no %s.", e.Name,
			map[Part]string{Username: "user name", Code: "TOTP key"}[wanted.Part])
	default:
		return e, nil
	}
}

// unavailable is a failure that only the person can fix, unless the call was cut short.
func unavailable(ctx context.Context, format string, args ...any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return fault.Advised(fault.NotAllowed, fault.AskForSignIn, format, args...)
}

// Reveal returns a part's value for a field of origin, which the redactor masks from then on.
func (v *Vault) Reveal(ctx context.Context, wanted Reference, origin string) (Secret, error) {
	e, err := v.find(ctx, wanted, origin)
	switch {
	case err != nil:
		return Secret{}, err
	case wanted.Part == Username:
		return Secret{Value: e.Username}, nil
	case wanted.Part == Code:
		return v.code(ctx, e)
	}
	password := e.Password
	if e.Command != "" {
		if password, _, err = runCommand(ctx, e.Command); err != nil {
			return Secret{}, phrase.New(
				"The command that gives the password of {name} failed ({cause}). "+
					"Is your password manager unlocked?", e.Name, err).For(
				unavailable(ctx,
					"The command that gives the password of %s failed (%w). "+
						"The person may have to unlock their password manager.", e.Name, err))
		}
	}
	v.redactor.RememberSaved(password)
	if e.Used && password == e.Password {
		return Secret{Value: password}, nil
	}
	// Unless this is stored, the next run would not mask it.
	if err := v.change(ctx, func(entries []entry) ([]entry, error) {
		if at := indexOf(entries, e.Name); at >= 0 && entries[at].Command == e.Command && entries[at].Password == e.Password {
			entries[at].Password, entries[at].Used = password, true
		}
		return entries, nil
	}); err != nil {
		return Secret{}, unavailable(ctx, "The saved sign-ins cannot be used. %w", err)
	}
	return Secret{Value: password}, nil
}

func (v *Vault) code(ctx context.Context, e entry) (Secret, error) {
	code, left, err := codeAt(e.TOTP, time.Now())
	if err == nil && left < minCodeLife {
		select {
		case <-time.After(left):
			code, left, err = codeAt(e.TOTP, time.Now())
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if err != nil {
		return Secret{}, unavailable(ctx, "The TOTP key of %s gives no code (%w).", e.Name, err)
	}
	v.redactor.RememberCode(code)
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.lastCodes[e.Name] != code {
		v.lastCodes[e.Name], left = code, 0
	}
	return Secret{Value: code, RepeatsFor: left}, nil
}

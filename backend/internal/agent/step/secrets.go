package step

import (
	"context"
	"fmt"
	"slices"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/tab/autofill"
	"pillion/backend/internal/tab/page"
)

// reveal fetches a secret for a field of origin, after asking the person if they chose that.
func (s *Session) reveal(ctx context.Context, wanted signin.Reference, origin string) (signin.Secret, error) {
	found, err := s.SignIns.Find(ctx, wanted, origin)
	if err == nil && found.Ask {
		err = s.Control.ApproveSignIn(found.Name, origin, string(wanted.Part))
	}
	if err != nil {
		return signin.Secret{}, err
	}
	return s.SignIns.Reveal(ctx, wanted, origin)
}

// followSecrets searches each document that loads soon after a fill, before an agent reads or uses it.
func (s *Session) followSecrets(ctx context.Context) error {
	top, parsed := s.Page.Top(), s.Page.State().Parsed
	if top == nil || s.memory.searched == top || !s.Tab.State.Trust.NearSecret() {
		return nil
	}
	err := autofill.Search(ctx, s.Page, s.Redactor)
	if err == nil && parsed {
		s.memory.searched = top
	}
	return err
}

// admitScript refuses an agent's code where it could reach a saved secret, and otherwise marks the page as touched by it.
func (s *Session) admitScript(ctx context.Context, d *page.Document) error {
	for _, tab := range s.Browsers.Tabs() {
		// A tab that shows a dialog cannot answer.
		if p := tab.Attached(); p != nil && tab.State.Trust.Related(&s.Tab.State.Trust) && p.State().Blocked() == nil {
			if err := autofill.Search(ctx, p, s.Redactor); err != nil {
				return err
			}
		}
	}
	if err := s.MarkScripted(); err != nil {
		return err
	}
	if d == nil {
		var err error
		if d, err = s.Page.Main(ctx); err != nil {
			return err
		}
	}
	return s.Hub.SealFor(ctx, s.Tab, d)
}

// LiftSeal lets the agent's own input into the password fields of a document, or of the top one, until the call ends.
func (s *Session) LiftSeal(d *page.Document) (err error) {
	if d == nil {
		d, err = s.Page.Main(s.Ctx)
	}
	if err != nil || slices.Contains(s.unsealed, d) || !s.Hub.IsScripted(s.Tab, d) {
		return err
	}
	s.unsealed = append(s.unsealed, d)
	return d.Engine().LiftSeal(s.Ctx)
}

// MarkScripted keeps saved secrets out of the tab's present document. It fails where one is already reachable.
func (s *Session) MarkScripted() error {
	if err := s.Tab.State.Trust.Tamper(page.ErrScripted); err != nil {
		return fault.New(fault.NotAllowed,
			"Script is refused while %w. Finish signing in and, if the page stays, reload it; the other tools still work.", err)
	}
	return nil
}

// UnreadSignIns handles a keychain that has been locked since Pillion started. It retries once on each page that asks
// for a password, and explains why no sign-in can be listed.
func (s *Session) UnreadSignIns(ctx context.Context) error {
	vault, top := s.SignIns, s.Page.Top()
	if known, _ := vault.Known(); known != nil || top == nil || s.memory.toldUnread == top {
		return nil
	}
	if form, _ := top.Engine().SignInForm(ctx); form.Password == 0 { // The next read fails in the same way.
		return nil
	}
	s.memory.toldUnread = top
	vault.Refresh()
	_, problem := vault.Known()
	return problem
}

// SignInForms lists the page's forms for which a sign-in is saved. After an action it leaves out those that the last reply had.
func (s *Session) SignInForms(ctx context.Context) []autofill.Form {
	forms, offered := autofill.Forms(ctx, s.Page, s.SignIns), ""
	for _, form := range forms {
		offered += fmt.Sprint(form.Document.Serial, form.Fields)
	}
	known := s.memory.offered == offered
	if s.memory.offered = offered; known && s.Last().Kind == Acting {
		return nil
	}
	return forms
}

package live

import (
	"context"
	"errors"
	"slices"
	"time"

	"pillion/backend/internal/agent/timeline"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/flows/recording"
	"pillion/backend/internal/tab/autofill"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
)

// The saved sign-in data that viewers receive and send. Nothing that they receive contains a secret.
type (
	SignIn      signin.Summary
	SignInDraft signin.Draft
)

// SignIns is what every viewer knows of the saved sign-ins.
type SignIns struct {
	// Fitting are those for the viewed tab's page or one of its frames.
	Fitting []SignIn     `json:"fitting"`
	Offer   *SignInOffer `json:"offer"`
	// Revision changes whenever the list does.
	Revision int64 `json:"revision"`
}

func (SignIns) eventName() string { return "signIns" }

func (v *viewer) signIns() SignIns {
	s := v.server
	s.mu.Lock()
	tab, described := v.tab, SignIns{Offer: s.offers.described, Revision: s.signInsRevision}
	s.mu.Unlock()
	if tab == nil {
		return described
	}
	if p := tab.Attached(); p != nil {
		for _, document := range p.Documents() {
			for _, saved := range s.SignIns.For(policy.Origin(document.URL)) {
				if !slices.ContainsFunc(described.Fitting, func(other SignIn) bool { return other.Name == saved.Name }) {
					described.Fitting = append(described.Fitting, SignIn(saved))
				}
			}
		}
	}
	return described
}

// followSignIns keeps viewers in sync with the vault, and listens for the credentials that the person submits.
func (s *Server) followSignIns() (stop func()) {
	stopVault := s.SignIns.Watch(func() { s.update(func() { s.signInsRevision++ }) })
	stopTabs := s.Browsers.Watch(s.hearSignIns)
	return func() {
		stopVault()
		stopTabs()
	}
}

// SignInList is the saved sign-ins. KeyFile is empty while their key is in the keychain.
type SignInList struct {
	All     []SignIn `json:"all"`
	KeyFile string   `json:"keyFile"`
}

func (v signInCommands) listSignIns(ctx context.Context, _ none) (list SignInList, err error) {
	list.KeyFile, err = v.server.SignIns.KeyFile(ctx)
	all, _ := v.server.SignIns.Known() // KeyFile has just read them.
	for _, saved := range all {
		list.All = append(list.All, SignIn(saved))
	}
	return list, err
}

// SignInWarnings is what the person should know of a sign-in that has been saved.
type SignInWarnings struct {
	Weak           bool   `json:"weak"`
	CommandFailure string `json:"commandFailure"`
	// After a renaming, ChangedFlows have the new name and FailedFlows still the old one.
	ChangedFlows []string `json:"changedFlows"`
	FailedFlows  []string `json:"failedFlows"`
}

func (v signInCommands) saveSignIn(ctx context.Context, draft SignInDraft) (SignInWarnings, error) {
	s := v.server
	saved, err := s.SignIns.Save(ctx, signin.Draft(draft))
	warnings := SignInWarnings{Weak: saved.Weak, CommandFailure: saved.CommandFailure}
	if err == nil && draft.OldName != "" && draft.OldName != saved.Name {
		warnings.ChangedFlows, warnings.FailedFlows = s.Flows.RenameSignIn(draft.OldName, saved.Name)
		s.update(func() { s.flows.revision++ })
	}
	return warnings, err
}

// SignInName names a saved sign-in.
type SignInName struct {
	Name string `json:"name"`
}

func (v signInCommands) removeSignIn(ctx context.Context, args SignInName) error {
	return v.server.SignIns.Remove(ctx, args.Name)
}

// SignInExport is a password manager's CSV file.
type SignInExport struct {
	Data []byte `json:"data"`
	Ask  bool   `json:"ask"`
}

func (v signInCommands) importSignIns(ctx context.Context, args SignInExport) (signin.Imported, error) {
	return v.server.SignIns.Import(ctx, args.Data, args.Ask)
}

// fillSignIn fills what the page's form asks for, under the same checks as for an agent.
func (v signInCommands) fillSignIn(ctx context.Context, args SignInName) error {
	p, err := v.personsPage(ctx)
	if err != nil {
		return err
	}
	tab, err := v.seenTab(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := p.Guard(ctx)
	defer cancel()
	for _, form := range autofill.Forms(ctx, p, v.server.SignIns) {
		if at := slices.IndexFunc(form.SignIns, func(s signin.Summary) bool { return s.Name == args.Name }); at >= 0 {
			return explainUnfilled(v.server.fillForm(ctx, tab, form, form.SignIns[at]))
		}
	}
	return phrase.New("This page shows no sign-in form that {name} fits.", args.Name)
}

func (s *Server) fillForm(ctx context.Context, tab *browser.Tab, form autofill.Form, saved signin.Summary) error {
	if err := s.Control.CleanForSecret(ctx, tab, form.Document); err != nil {
		return err
	}
	for _, part := range form.Parts(saved) {
		wanted := signin.Reference{Name: saved.Name, Part: part}
		field, err := autofill.Check(ctx, form.Document, form.Fields[part], part)
		if err != nil {
			return err
		}
		secret, err := s.SignIns.Reveal(ctx, wanted, field.Origin)
		if err != nil {
			return err
		}
		s.record(func(r *recording.Recording) { r.Filled(ctx, tab, form.Document, form.Fields[part], wanted.String()) })
		sent, err := field.Fill(ctx, secret.Value)
		if sent {
			s.Timeline.Add(timeline.Entry{
				Time: time.Now(), Agent: s.Control.State().Tabs[tab.ID].Owner, Tab: tab.ID,
				Site: policy.Site(field.Origin), Verb: "fill", Object: wanted.String(),
			}, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func explainUnfilled(err error) error {
	switch {
	case errors.Is(err, page.ErrScripted), errors.Is(err, page.ErrMocked), errors.Is(err, page.ErrUnwatched),
		errors.Is(err, page.ErrWorker):
		return phrase.New("An agent’s script or mock may be in this page. Reload it, or open it in a new tab, and fill it again.")
	case errors.Is(err, autofill.ErrWrongField):
		return phrase.New("A password is only filled into a password field. If the page shows it, hide it again.")
	case errors.Is(err, autofill.ErrInsecure):
		return phrase.New("This page is not encrypted, so nothing was filled.")
	case errors.Is(err, autofill.ErrTooShort), errors.Is(err, autofill.ErrMoved), errors.Is(err, autofill.ErrPartly):
		return phrase.New("The page did not take all of it. Check its fields.")
	}
	return err
}

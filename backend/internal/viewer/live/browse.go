package live

import (
	"cmp"
	"context"
	"errors"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
)

// unlessShown drops an error that the viewer already shows as a page: the browser's failure to start.
func (v *viewer) unlessShown(err error) error {
	if v.own().Status == browser.Failed {
		return nil
	}
	return err
}

func (v tabCommands) startBrowser(ctx context.Context, _ none) error {
	s := v.server
	if err := s.Browsers.Start(ctx, v.own().ID); err != nil {
		return v.unlessShown(err)
	}
	var wanted *NewTab
	s.update(func() { wanted, v.unopened, v.wake, v.failure = v.unopened, nil, true, nil })
	if wanted == nil {
		return nil
	}
	return v.newTab(ctx, *wanted)
}

// personsTab returns the tab that the person sees, if they may use it now.
func (v *viewer) personsTab(ctx context.Context) (*browser.Tab, error) {
	tab, err := v.seenTab(ctx)
	if err == nil && !v.server.Control.PersonInput(tab) {
		return nil, errAgentActs
	}
	return tab, err
}

// personsPage is personsTab for a command that reads or operates the page.
func (v *viewer) personsPage(ctx context.Context) (*page.Page, error) {
	tab, err := v.personsTab(ctx)
	if err != nil {
		return nil, err
	}
	return v.visiblePage(ctx, tab)
}

// visiblePage refuses a page that this viewer may not see.
func (v *viewer) visiblePage(ctx context.Context, tab *browser.Tab) (*page.Page, error) {
	p, err := tab.Page(ctx)
	if err == nil && !v.maySee(tab) {
		return nil, errLocalFile
	}
	return p, err
}

// Navigation is what was typed in the address bar.
type Navigation struct {
	Input string `json:"input"`
}

func (v pageCommands) navigate(ctx context.Context, args Navigation) error {
	s := v.server
	address := s.URLs().ForPerson(args.Input)
	if err := v.mayOpen(address); err != nil {
		return err
	}
	tab, err := v.personsTab(ctx)
	if errors.Is(err, errNoTab) {
		return tabCommands(v).newTab(ctx, NewTab{URL: args.Input})
	}
	if err != nil {
		return err
	}
	s.discardInput(tab)
	p, err := tab.Page(ctx)
	if err != nil {
		return v.unlessShown(err)
	}
	s.recordStep(tab, flow.Step{Op: flow.Navigate, URL: address})
	err = p.Navigate(ctx, address)
	s.update(func() { s.notesLocked(tab).typed = typedAddress{address, p.OutcomeBefore().Count} })
	return err
}

// typedAddress is shown until a navigation has ended. No other pending address is shown, since that would
// let a page pose as any site.
type typedAddress struct {
	url string
	// outcomes is the page's count of ended navigations before this one.
	outcomes int
}

// Travel is a button of the toolbar.
type Travel struct {
	Action string `json:"action" enum:"back,forward,reload,stop"`
}

func (v pageCommands) travel(ctx context.Context, args Travel) error {
	tab, err := v.personsTab(ctx)
	if err != nil {
		return err
	}
	p, err := tab.Page(ctx)
	if err != nil {
		return err
	}
	step, known := map[string]int{"back": -1, "reload": 0, "forward": +1}[args.Action]
	switch state := p.State(); {
	case args.Action == "stop":
		return p.Stop(ctx)
	case !known:
		return phrase.New("There is no command named “{name}”. Reload the viewer.", quote.Cut(args.Action, 40))
	case step < 0 && !state.CanGoBack, step > 0 && !state.CanGoForward:
		return nil
	}
	if !v.local {
		address, err := p.Neighbour(ctx, step)
		if err := cmp.Or(err, v.mayOpen(address)); err != nil {
			return err
		}
	}
	v.server.discardInput(tab)
	v.server.recordStep(tab, flow.Step{Op: args.Action})
	return p.Go(ctx, step)
}

// Answer settles a dialog or a request for HTTP sign-in, whose password is Text.
type Answer struct {
	ID     int64  `json:"id"`
	Accept bool   `json:"accept"`
	Text   string `json:"text"`
	User   string `json:"user"`
}

func (v pageCommands) answer(ctx context.Context, args Answer) error {
	p, err := v.personsPage(ctx)
	if err != nil {
		return err
	}
	switch state := p.State(); {
	case state.Auth != nil && state.Auth.ID == args.ID:
		v.server.Redactor.RememberPassword(args.Text)
		if tab, err := v.seenTab(ctx); err == nil && args.Accept {
			v.server.Control.Guard().SignIn(control.JarOf(tab), policy.Party(state.Auth.Origin))
		}
		return p.AnswerAuth(ctx, args.ID, args.Accept, args.User, args.Text)
	case state.Dialog != nil && state.Dialog.ID == args.ID:
		if tab, err := v.seenTab(ctx); err == nil {
			answer := flow.Step{Op: string(map[bool]action.Op{true: action.Accept, false: action.Dismiss}[args.Accept])}
			if args.Accept && state.Dialog.Type == "prompt" {
				answer.Value = &args.Text
			}
			v.server.recordStep(tab, answer)
		}
		// The answer may close the tab before the browser has replied.
		if err := p.AnswerDialog(ctx, args.ID, args.Accept, args.Text); p.Session().Err() == nil {
			return err
		}
	}
	return nil // An agent or another viewer was first.
}

func (v pageCommands) allowCertificate(ctx context.Context, _ none) error {
	tab, err := v.seenTab(ctx)
	if err != nil {
		return err
	}
	p, err := v.personsPage(ctx)
	if err != nil {
		return err
	}
	v.server.update(func() {
		notes := v.server.notesLocked(tab)
		notes.distrusted = append(notes.distrusted, hostOf(p.State().URL))
	})
	return p.AllowCertificate(ctx)
}

package tools

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"pillion/backend/internal/action"
	"pillion/backend/internal/control"
	"pillion/backend/internal/fault"
	"pillion/backend/internal/page"
	"pillion/backend/internal/quote"
)

// startPatience is how long a navigation that the browser accepted may take to show a sign of life.
const startPatience = 5 * time.Second

type navigateArgs struct {
	URL     string `json:"url" doc:"Address, or words to search for"`
	Action  string `json:"action" enum:"back,forward,reload|refresh,stop"`
	NewTab  bool   `json:"newTab"`
	Browser string `json:"browser" doc:"Browser id, or \"user\" for the person's own Chrome"`
	Wait    *bool  `json:"wait" doc:"false returns at once"`
	Common
}

var navigateTool = define("browser_navigate", acts,
	"Open a url, or go back, forward, reload or stop. Returns the title, URL, HTTP status and a snapshot with refs.",
	(*session).navigate)

func (s *session) navigate(args navigateArgs) error {
	if (args.URL == "") == (args.Action == "") {
		return invalid("Give either url or action, and not both.")
	}
	address := ""
	if args.URL != "" {
		var err error
		if address, err = s.URLs().ForAgent(args.URL); err != nil {
			return err
		}
		if err := s.call.Approve(address); err != nil {
			return err
		}
	}
	if err := s.chooseTab(args); err != nil {
		return err
	}
	s.call.Describe(cmp.Or(args.Action, s.verb), s.Redactor.Text(address))
	s.verb = cmp.Or(args.Action, s.verb)
	if args.Action == "stop" {
		if err := s.page.Stop(s.ctx); err != nil {
			return err
		}
		return s.orDialog(s.showSnapshot())
	}

	if err := s.start(args.Action, address); err != nil {
		return err
	}
	if args.Wait != nil && !*args.Wait {
		s.say(s.header(), fmt.Sprintf("Still loading: %s. Wait for it with browser_wait.", cmp.Or(address, args.Action)))
		return nil
	}
	return s.arrive(s.page.OutcomeBefore())
}

func (s *session) chooseTab(args navigateArgs) error {
	if args.Action != "" || s.tabID != "" && !args.NewTab {
		if tab, err := s.call.Find(s.tabID, control.Leave); err != nil || tab == nil {
			return cmp.Or(err, invalid("You have no tab to %s in. Open one with url, or name one with tab.", args.Action))
		}
		return s.use(control.Leave)
	}
	if !args.NewTab {
		tab, err := s.call.Find("", control.Leave)
		if err != nil {
			return err
		}
		elsewhere := false
		if tab != nil && args.Browser != "" {
			id, err := s.Browsers.Choose(args.Browser)
			if err != nil {
				return err
			}
			elsewhere = id != tab.Browser
		}
		if tab != nil && !elsewhere {
			return s.use(control.Leave)
		}
	}
	tab, err := s.call.Open(args.Browser)
	if err != nil {
		return err
	}
	s.tabID = tab.ID
	return s.use(control.Leave)
}

func (s *session) start(how, address string) error {
	switch how {
	case "back":
		return s.page.Go(s.ctx, -1)
	case "forward":
		return s.page.Go(s.ctx, +1)
	case "reload":
		return s.page.Reload(s.ctx)
	default:
		return s.page.Navigate(s.ctx, address)
	}
}

// arrive waits for the navigation that follows before, and reports where it ended.
func (s *session) arrive(before page.Outcome) error {
	patient, cancel := context.WithTimeout(s.ctx, startPatience)
	defer cancel()
	// If it never starts, the snapshot shows the page that stayed.
	_, _ = s.page.Await(patient, func(state page.State) bool {
		return state.PendingURL != "" || state.Dialog != nil || s.page.Outcome().Count != before.Count
	})
	// A crashed page is only alive again once the new document is in.
	if s.page.State().Crashed {
		if err := action.AwaitDocument(s.ctx, s.page); err != nil {
			return err
		}
	}
	ctx, unguard := s.page.Guard(s.ctx)
	defer unguard()
	notes, err := action.AwaitLoad(ctx, s.page)
	if auth := s.page.State().Auth; auth != nil {
		return fault.New(fault.NavigationFailed, "%s. Ask the person to sign in with browser_ask_user.", auth)
	}
	if err != nil {
		return s.orDialog(err)
	}
	switch outcome := s.page.Outcome(); {
	case outcome.Count == before.Count:
		return fault.New(fault.NavigationFailed, "The tab did not leave %s. Try again, or open the address with newTab.", s.describeTab(s.tab))
	case outcome.Refusal != nil:
		return outcome.Refusal
	case outcome.Failure != "":
		return fault.New(fault.NavigationFailed, "The page could not be loaded (%s). Check the address, or try again later.", outcome.Failure)
	case outcome.Abandoned && !s.awaitDownloads(true):
		return fault.New(fault.NavigationFailed, "The address gave no page to show, or the load was stopped; the tab is still on %s. Check the address.", s.describeTab(s.tab))
	case outcome.Abandoned:
		s.say(s.header(), "The address is a download, so the tab stays where it was.")
		return nil
	}
	return s.showLoaded(notes)
}

// showLoaded reports a document that has just come in.
func (s *session) showLoaded(notes []string) error {
	state := s.page.State()
	if state.LoadError != "" {
		return loadFailure(state)
	}
	if state.Status != 0 {
		s.sayf("HTTP %d", state.Status)
	}
	s.say(notes...)
	return s.orDialog(s.showSnapshot())
}

func loadFailure(state page.State) error {
	address := quote.Cut(state.URL, maxAddress)
	switch {
	case state.BadCertificate():
		return fault.New(fault.NavigationFailed,
			"The certificate of %s is not trusted (%s). Only the person can allow it for this site: ask with browser_ask_user.", address, state.LoadError)
	case state.Status != 0:
		return fault.New(fault.NavigationFailed, "%s answered HTTP %d with no page (%s). Check the address, or try again later.", address, state.Status, state.LoadError)
	}
	return fault.New(fault.NavigationFailed, "%s could not be loaded (%s). Check the address, or try again later.", address, state.LoadError)
}

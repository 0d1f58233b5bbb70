package step

import (
	"cmp"
	"context"
	"strings"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/page"
)

// startTimeout is how long a navigation that the browser accepted may take to show a sign of life.
const startTimeout = 5 * time.Second

// Navigation is a step that takes a tab elsewhere.
type Navigation struct {
	URL     string `json:"url" doc:"Address, or words to search for"`
	Action  string `json:"action" enum:"back,forward,reload|refresh,stop"`
	NewTab  bool   `json:"newTab"`
	Browser string `json:"browser" doc:"Browser id, or \"user\" for the person's own Chrome"`
	Wait    *bool  `json:"wait" doc:"false returns at once"`
	InContext
}

// Op is the navigation's name in a record.
func (n Navigation) Op() string { return cmp.Or(n.Action, "navigate") }

// Awaited reports whether the step waits for a page to arrive.
func (n Navigation) Awaited() bool { return n.Action != "stop" && (n.Wait == nil || *n.Wait) }

// Navigate applies the address rules, chooses the tab and navigates it. Address is what the rules made of the URL.
func (s *Session) Navigate(n Navigation) (address string, look Look, err error) {
	if (n.URL == "") == (n.Action == "") {
		return "", nil, fault.Invalid("Give either url or action, and not both.")
	}
	if n.URL != "" {
		if address, err = s.URLs().ForAgent(n.URL); err != nil {
			return "", nil, err
		}
		if err = s.Control.Approve(address); err == nil {
			err = s.Control.MayOpen(address)
		}
	}
	if err == nil {
		err = s.ChooseTab(n)
	}
	if err == nil {
		err = s.StartNavigation(n.Action, address)
	}
	if err == nil && n.Awaited() {
		look, err = s.Arrive()
	}
	// The tab shows some other page, so the timeline names the one that was wanted.
	if err != nil && address != "" {
		s.Last().Subject, s.Last().URL = address, address
	}
	return address, look, err
}

// StartNavigation starts to load an address, or to go "back" or "forward", to "reload" or to "stop".
func (s *Session) StartNavigation(how, address string) (err error) {
	s.completeEvidence()
	record := s.start(cmp.Or(how, "navigate"), Navigating)
	s.Control.Describe(record.Op, s.Redactor.Text(address))
	if s.Ctx.Err() != nil {
		return context.Cause(s.Ctx)
	}
	record.Input = action.Unknown
	switch how {
	case "stop":
		err = s.Page.Stop(s.Ctx)
	case "back":
		err = s.Page.Go(s.Ctx, -1)
	case "forward":
		err = s.Page.Go(s.Ctx, +1)
	case "reload":
		err = s.Page.Reload(s.Ctx)
	default:
		s.Control.Lead(s.Tab, address)
		err = s.Page.Navigate(s.Ctx, address)
	}
	if err == nil {
		record.Input = action.Sent
	}
	// An agent that leaves a page does not need to know that it had been reloaded.
	if err == nil && how != "stop" {
		s.NoteSeen()
	}
	return err
}

// Arrive waits for the navigation that has been started, and records where it ended. It returns no Look for a download.
func (s *Session) Arrive() (look Look, err error) {
	before, record := s.Page.OutcomeBefore(), s.Last()
	starting, cancel := context.WithTimeout(s.Ctx, startTimeout)
	defer cancel()
	_, _ = s.Page.Await(starting, func(state page.State) bool { // A navigation that never starts is reported below.
		return state.PendingURL != "" || state.Dialog != nil || s.Page.Outcome().Count != before.Count
	})
	// A crashed page is only alive again once the new document has committed.
	if s.Page.State().Crashed {
		if err := action.AwaitDocument(s.Ctx, s.Page); err != nil {
			return nil, err
		}
	}
	going, err := s.awaitLoad()
	s.leaveOpen(going)
	if _, stuck := s.Page.Stuck(); stuck {
		// The tab's next page is loading the address, as its first.
		if err := s.Enter(s.Tab); err != nil {
			return nil, err
		}
		s.NoteSeen()
		return s.Arrive()
	}
	if s.reattach(err) {
		record.Input = action.Confirmed
		return s.arrived()
	}
	if auth := s.Page.State().Auth; auth != nil {
		return nil, fault.Advised(fault.NavigationFailed, fault.AskForSignIn, "%s.", auth)
	}
	if err != nil {
		return nil, s.orDialog(err)
	}
	stayed := quote.Cut(s.Tab.Info().URL, MaxAddress)
	switch outcome := s.Page.Outcome(); {
	case outcome.Count == before.Count:
		return nil, cmp.Or(context.Cause(s.Ctx),
			fault.Advised(fault.NavigationFailed, fault.OpenInNewTab, "The tab did not leave %s.", stayed))
	case outcome.Refusal != nil:
		return nil, outcome.Refusal
	case outcome.Failure != "":
		return nil, fault.WithDetail(strings.TrimPrefix(outcome.Failure, "net::"),
			fault.Advised(fault.NavigationFailed, fault.CheckAddress, "The page could not be loaded (%s).", outcome.Failure))
	case outcome.Arrived > before.Count:
		// What was abandoned after that is the new page's own doing, such as an error page's automatic reload.
	case outcome.Abandoned && !s.awaitDownloads(true):
		return nil, cmp.Or(context.Cause(s.Ctx),
			fault.Advised(fault.NavigationFailed, fault.CheckAddress,
				"The address gave no page to show, or the load was stopped; the tab is still on %s.", stayed))
	case outcome.Abandoned:
		return nil, nil
	}
	record.Input = action.Confirmed
	return s.arrived()
}

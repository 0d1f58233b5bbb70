package live

import (
	"net/url"
	"slices"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/chromium"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
)

const (
	maxTitle   = 300
	maxAddress = 16 << 10
	// choosersFollow is how long after a click a page may still open a file chooser.
	choosersFollow = 5 * time.Second
)

// seenChooser remembers whether the latest file chooser was opened by this viewer's person.
type seenChooser struct {
	id   int64
	mine bool
}

// state decides which tab the viewer shows, and describes everything around it.
func (v *viewer) state() State {
	s := v.server
	controlled, browsers := s.Control.State(), s.Browsers.Browsers()
	tabs := s.listed(controlled)
	state := State{Lang: s.Settings.Get().Lang, HeldAll: controlled.HoldAll, Downloads: v.downloads()}
	state.SettingsFile, state.Profiles = s.settingsFindings(), s.Settings.Get().Profiles
	for _, agent := range controlled.Agents {
		if !agent.Away {
			state.Agents = append(state.Agents, Agent{Name: agent.Name, Tab: agent.Current})
		}
	}
	for _, request := range controlled.Requests {
		state.Requests = append(state.Requests, Ask(request))
	}
	for _, a := range controlled.Approvals {
		state.Approvals = append(state.Approvals, Approval{a.ID, a.Agent, a.Site, a.SignIn, string(a.Topic), a.From, a.Text})
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if v.tab != nil && v.tab.Err() == nil && v.tab.Kind != driver.Personal && !slices.Contains(tabs, v.tab) {
		tabs = append(tabs, v.tab) // It has opened since the list was made.
	}
	v.settleLocked(tabs)
	own := v.ownLocked(browsers)
	v.wakeLocked(own.Status == browser.Running)
	state.Browser = s.describeOwn(own)
	state.Browser.SignedOut = slices.ContainsFunc(browsers, func(b browser.Info) bool { return b.Traits.SignedOut })
	state.Timeline, state.CanReopen, state.Following = s.timelineMark, len(s.closed) > 0, v.following
	for _, tab := range tabs {
		described := v.describeLocked(tab, controlled.Tabs[tab.ID])
		if at := slices.IndexFunc(browsers, func(b browser.Info) bool { return b.ID == tab.Browser }); at > 0 {
			described.Browser = browsers[at].Name
		}
		state.Tabs = append(state.Tabs, described)
	}
	if v.tab != nil {
		state.Viewed = v.tab.ID
	}
	return state
}

// settingsFindings are masked, because a mistake may quote the file and other devices see them too.
func (s *Server) settingsFindings() settings.Findings {
	findings := s.Settings.Findings()
	findings.Mistakes = slices.Clone(findings.Mistakes)
	for i, mistake := range findings.Mistakes {
		findings.Mistakes[i].Why = mistake.Why.Masked(s.Redactor.Text)
	}
	return findings
}

func (s *Server) describeOwn(own browser.Info) BrowserState {
	state := BrowserState{Phase: string(own.Status), Windowed: s.Settings.Get().Mode == settings.ModeWindow}
	if own.Status == browser.Failed && own.Err != nil {
		state.Error = forPerson(own.Err)
		if chromium.NeedsAnother(own.Err) {
			state.Phase = "missing"
		}
	}
	return state
}

func (v *viewer) describeLocked(tab *browser.Tab, controlled control.TabState) Tab {
	s, info := v.server, tab.Info()
	notes := s.notesLocked(tab)
	described := Tab{
		ID: tab.ID, URL: quote.Cut(info.URL, maxAddress), Title: quote.Cut(info.Title, maxTitle), Zoom: tab.State.Zoom(),
		Context: tab.ContextName,
		// A page or an agent may have written into a tab that has no address.
		Blank:          info.URL == browser.Blank && tab.Opener == nil && controlled.Owner == "",
		BadCertificate: slices.Contains(notes.distrusted, hostOf(info.URL)),
		Owner:          controlled.Owner, Held: controlled.Held, Hold: controlled.Hold, Ask: (*Ask)(controlled.Ask),
		Activity: notes.activity, Alterations: s.alterationsOf(tab), Sealed: controlled.Sealed,
	}
	if controlled.Activity != nil {
		described.Activity = s.describeActivity(controlled.Activity)
	}
	if described.Held {
		described.Activity = nil
	}
	if !v.maySee(tab) {
		described.URL, described.Title, described.Unavailable = "file:", "", errLocalFile
		return described
	}
	p := tab.Attached()
	if p == nil {
		if tab == v.tab && !v.waking && v.visible {
			described.Unavailable = v.failure
			if v.failure == nil && tab.Kind != driver.Own {
				described.Unavailable = phrase.New("Pillion is not connected to this tab.")
			}
		}
		return described
	}
	state := p.State()
	described.Loading, described.Crashed, described.LoadError = state.Loading && state.Auth == nil, state.Crashed, state.LoadError
	described.CanGoBack, described.CanGoForward = state.CanGoBack, state.CanGoForward
	described.BadCertificate = described.BadCertificate || state.BadCertificate()
	described.Mac, described.Mobile = p.Traits().Mac, p.Screen.Viewport().Mobile
	described.Status, described.Hung = state.Status, notes.input.hung
	if top := p.Top(); top != nil {
		described.Document = top.Serial
	}
	if state.PendingURL != "" && p.Outcome().Count == notes.typed.outcomes {
		described.Typed = quote.Cut(notes.typed.url, maxAddress)
	}
	if tab == v.tab {
		described.Prompt = v.promptLocked(state, described.Activity != nil && described.Activity.Driving)
		described.PermissionRequests = describePermissionRequests(notes.requests)
		if v.visible && (controlled.Owner == "" || controlled.Held) {
			s.noteVisitLocked(tab, state)
		}
	}
	if state.Parsed && !described.Blank {
		s.findIconLocked(notes, p)
	}
	return described
}

func (v *viewer) promptLocked(state page.State, agentActs bool) *Prompt {
	switch dialog, auth, chooser := state.Dialog, state.Auth, state.Chooser; {
	case dialog != nil:
		return &Prompt{
			ID: dialog.ID, Kind: dialog.Type, URL: quote.Cut(dialog.URL, maxTitle), Message: dialog.Message,
			Default: quote.Cut(dialog.Default, maxAddress),
		}
	case auth != nil && v.tab.Kind != driver.Personal:
		return &Prompt{ID: auth.ID, Kind: "auth", URL: auth.Origin, Message: auth.Realm, Refused: auth.Refused}
	case chooser != nil:
		// An agent's upload opens a chooser too, and that one must not open on the person's screen.
		if v.choosers[v.tab].id != chooser.ID {
			v.choosers[v.tab] = seenChooser{chooser.ID, !agentActs && v.person.PressedWithin(choosersFollow)}
		}
		if !v.choosers[v.tab].mine {
			return nil
		}
		prompt := &Prompt{ID: chooser.ID, Kind: "file", URL: quote.Cut(chooser.Document.URL, maxTitle)}
		if chooser.Multiple {
			prompt.Kind = "files"
		}
		return prompt
	}
	return nil
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Host
}

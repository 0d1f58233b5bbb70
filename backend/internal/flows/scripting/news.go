package scripting

import (
	"slices"
	"time"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/tab/browser"
)

// response is what frontend/script/host.ts receives.
type response struct {
	Value     any            `json:"value,omitzero"`
	Error     *thrown        `json:"error,omitzero"`
	Tab       string         `json:"tab"`
	Dialog    *dialogNews    `json:"dialog,omitzero"`
	Opened    []tabNews      `json:"opened,omitzero"`
	Closed    []string       `json:"closed,omitzero"`
	Downloads []downloadNews `json:"downloads,omitzero"`
}

type dialogNews struct {
	ID      int64  `json:"id"`
	Type    string `json:"type"`
	Message string `json:"message"`
	Default string `json:"default"`
}

type tabNews struct {
	Tab    string `json:"tab"`
	Opener string `json:"opener"`
}

type downloadNews struct {
	ID   string `json:"id"`
	Tab  string `json:"tab"`
	Name string `json:"name"`
	URL  string `json:"url"`
}

// news is what a script has been told of, so that each event reaches it once.
type news struct {
	// tabs are the script's open tabs, and earlier all that there were at its first request.
	tabs, earlier []*browser.Tab
	downloads     []string
}

func (n *news) knows(id string) bool {
	return slices.ContainsFunc(n.tabs, func(tab *browser.Tab) bool { return tab.ID == id })
}

func (n *news) gather(in *step.Session, since time.Time, into *response) {
	own := in.Tab
	if made, _ := in.Browsers.Tab(in.Last().Tab); made != nil {
		own = made
	}
	if own == nil {
		return
	}
	all := in.Control.Tabs()
	if n.earlier == nil {
		n.earlier = slices.DeleteFunc(slices.Clone(all), func(tab *browser.Tab) bool {
			return tab.ID == in.Last().After.Opened
		})
	}
	// A script that only reads the person's tab must not make that the one which it navigates.
	if in.Hub.State().Tabs[own.ID].Owner == in.Agent {
		into.Tab = own.ID
	}
	if !n.knows(own.ID) && own.Err() == nil {
		n.tabs = append(n.tabs, own)
	}
	for _, tab := range all {
		if slices.Contains(n.tabs, tab.Opener) && !n.knows(tab.ID) && !slices.Contains(n.earlier, tab) {
			n.tabs, into.Opened = append(n.tabs, tab), append(into.Opened, tabNews{tab.ID, tab.Opener.ID})
		}
	}
	n.tabs = slices.DeleteFunc(n.tabs, func(tab *browser.Tab) bool {
		if tab.Err() != nil {
			into.Closed = append(into.Closed, tab.ID)
		}
		return tab.Err() != nil
	})
	for _, d := range in.Control.Downloads() {
		if d.Started.After(since) && !slices.Contains(n.downloads, d.ID) {
			told := downloadNews{ID: d.ID, Name: in.Redactor.Text(d.Name), URL: in.Redactor.Text(d.URL)}
			if d.Tab != nil {
				told.Tab = d.Tab.ID
			}
			n.downloads, into.Downloads = append(n.downloads, d.ID), append(into.Downloads, told)
		}
	}
	if in.Page == nil || in.Tab != own {
		return
	}
	if d := in.Page.State().Dialog; d != nil {
		into.Dialog = &dialogNews{d.ID, d.Type, in.Redactor.Text(d.Message), in.Redactor.Text(d.Default)}
	}
}

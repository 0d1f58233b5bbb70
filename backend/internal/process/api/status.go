package api

import "pillion/backend/internal/base/settings"

// Status is what `pillion status` reports. It has no page's title or content.
type Status struct {
	Running bool   `json:"running"`
	Home    string `json:"home"`
	Version string `json:"version,omitempty"`
	PID     int    `json:"pid,omitempty"`
	URL     string `json:"url,omitempty"`
	// Desktop is set when Pillion has a window.
	Desktop bool `json:"desktop"`
	// TakenOver is set while the person holds every tab.
	TakenOver bool            `json:"takenOver"`
	Browsers  []BrowserStatus `json:"browsers"`
	Agents    []AgentStatus   `json:"agents"`
	// Waiting lists what waits for the person.
	Waiting []Request `json:"waiting,omitempty"`
}

// Request is something that an agent needs from the person: help with Message, or approval to use Site.
type Request struct {
	Agent   string `json:"agent"`
	Message string `json:"message,omitempty"`
	Site    string `json:"site,omitempty"`
	// SignIn is the saved sign-in that it wants to use on Site.
	SignIn string `json:"signIn,omitempty"`
	// Topic is "text" for text that would go from From to Site, "local" for a local server, or "flow" for a flow's name.
	Topic string `json:"topic,omitempty"`
	From  string `json:"from,omitempty"`
}

// BrowserStatus describes one browser that agents can name.
type BrowserStatus struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	Status string `json:"status"`
	Tabs   int    `json:"tabs"`
}

// AgentStatus describes one agent.
type AgentStatus struct {
	Name string `json:"name"`
	// Tab is its current tab, or "".
	Tab  string `json:"tab"`
	Busy bool   `json:"busy"`
}

// Stopped is the status of a home that no Pillion serves.
func Stopped(home settings.Home) Status {
	return Status{Home: string(home), Browsers: []BrowserStatus{}, Agents: []AgentStatus{}}
}

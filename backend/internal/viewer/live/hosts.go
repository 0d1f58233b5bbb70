package live

import (
	"context"

	"pillion/backend/internal/base/phrase"
)

// Commands is the work that the viewer delegates to the command line, which is a layer above the backend.
type Commands interface {
	// Hosts is given the names of the MCP clients that are running.
	Hosts(clients []string) (HostList, error)
	SetUp(host string, remove bool) error
	Doctor(ctx context.Context) []Finding
}

// HostList is the hosts that Pillion can set up. Server is the command for any other.
type HostList struct {
	Hosts  []Host `json:"hosts"`
	Server string `json:"server"`
}

// Host is a program that runs agents.
type Host struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Command sets it up from a terminal, and Next is what the person does afterwards.
	Command    string `json:"command"`
	Next       string `json:"next"`
	Installed  bool   `json:"installed"`
	Configured bool   `json:"configured"`
	// Running is set while it runs Pillion's server.
	Running bool `json:"running"`
	// Changes is what setting it up would write, and Problem why that cannot be done.
	Changes []HostChange `json:"changes"`
	Problem string       `json:"problem"`
	// Why is Problem as the viewer can translate it.
	Why *phrase.Message `json:"why"`
}

// HostChange is Pillion's part of one file.
type HostChange struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// HostSetUp adds Pillion to a host, or takes it out.
type HostSetUp struct {
	ID     string `json:"id"`
	Remove bool   `json:"remove"`
}

// Finding is one line of `pillion doctor`.
type Finding struct {
	Name    string         `json:"name"`
	Verdict string         `json:"verdict" enum:"ok,warn,fail"`
	Detail  string         `json:"detail"`
	Cure    string         `json:"cure"`
	Phrases FindingPhrases `json:"phrases"`
}

// FindingPhrases are a finding's texts as the viewer can translate them. One is nil for a path or a system's own error.
type FindingPhrases struct {
	Name   *phrase.Message `json:"name"`
	Detail *phrase.Message `json:"detail"`
	Cure   *phrase.Message `json:"cure"`
}

var errNoCommands = phrase.New("This Pillion runs inside another program. Use the pillion command instead.")

func (v setupCommands) listHosts(context.Context, none) (HostList, error) {
	if v.server.Commands == nil {
		return HostList{}, errNoCommands
	}
	return v.server.Commands.Hosts(v.server.Presence.Clients())
}

func (v setupCommands) setUpHost(_ context.Context, args HostSetUp) error {
	if v.server.Commands == nil {
		return errNoCommands
	}
	return v.server.Commands.SetUp(args.ID, args.Remove)
}

func (v setupCommands) doctor(ctx context.Context, _ none) ([]Finding, error) {
	if v.server.Commands == nil {
		return nil, errNoCommands
	}
	return v.server.Commands.Doctor(ctx), nil
}

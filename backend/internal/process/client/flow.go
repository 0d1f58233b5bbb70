package client

import (
	"fmt"
	"os"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/mcp/tools"
)

// Flows are the home's saved flows. Only running one needs Pillion.
func (c Client) Flows() *flow.Store { return flow.NewStore(c.Home, tools.ForFlows.Check) }

// ImportFlow saves a flow's file, or a recording of Chrome DevTools, under a name that no flow has.
func (c Client) ImportFlow(path, name string) (flow.Entry, error) {
	entry, _, err := c.ImportFlowWithNotes(path, name)
	return entry, err
}

// ImportFlowWithNotes is ImportFlow, and also names each recorded step that was left out or changed.
func (c Client) ImportFlowWithNotes(path, name string) (flow.Entry, []string, error) {
	saved, err := os.ReadFile(path)
	if err != nil {
		return flow.Entry{}, nil, err
	}
	f, notes, err := flow.Import(saved, tools.ForFlows.Check)
	if err != nil {
		return flow.Entry{}, nil, fmt.Errorf("%s, %s", path, fault.MessageOf(err))
	}
	if err = c.Flows().Free(name); err == nil {
		name, _, err = c.Flows().Save(name, f)
	}
	return flow.Entry{Name: name, Flow: f}, notes, err
}

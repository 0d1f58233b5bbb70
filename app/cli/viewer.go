package cli

import (
	"context"
	"slices"
	"sync"

	"pillion/app/hosts"
	"pillion/backend"
)

// viewerCommands lets the viewer do what pillion setup and pillion doctor do.
type viewerCommands struct {
	client backend.Client
	// editing is held from reading a host's files until they are written.
	editing sync.Mutex
}

func (c *viewerCommands) Hosts(clients []string) (list backend.HostList, err error) {
	program, err := thisProgram(c.client.Home)
	if err != nil {
		return list, err
	}
	list.Server = program.ServerCommand()
	for _, host := range hosts.All {
		server, _, _ := host.Configured() // The plan below reports the same error.
		described := backend.Host{
			ID: host.ID, Name: host.Name, Next: host.Next, Command: program.Command("setup", host.ID),
			Configured: server != nil, Installed: server != nil || host.Installed(), Running: slices.ContainsFunc(clients, host.IsClient),
		}
		if described.Installed {
			if described.Changes, err = pendingChanges(host, program); err != nil {
				described.Problem, described.Why = err.Error(), backend.PhraseOf(err)
			}
		}
		list.Hosts = append(list.Hosts, described)
	}
	return list, nil
}

// pendingChanges returns only Pillion's part of each file, since the rest may contain other servers' keys.
func pendingChanges(host hosts.Host, program hosts.Program) (pending []backend.HostChange, _ error) {
	changes, err := host.Install(program)
	if err != nil {
		return nil, err
	}
	additions, err := host.Additions(program)
	for _, addition := range additions {
		if slices.ContainsFunc(changes, func(change hosts.Change) bool { return change.Path == addition.Path }) {
			pending = append(pending, backend.HostChange{Path: addition.Path, Text: addition.Text})
		}
	}
	return pending, err
}

func (c *viewerCommands) SetUp(id string, remove bool) error {
	host, err := hosts.Find(id)
	if err != nil {
		return err
	}
	program, err := thisProgram(c.client.Home)
	if err != nil {
		return err
	}
	plan := host.Install
	if remove {
		plan = host.Remove
	}
	c.editing.Lock()
	defer c.editing.Unlock()
	changes, err := plan(program)
	for _, change := range changes {
		if err := change.Apply(); err != nil {
			return err
		}
	}
	return err
}

func (c *viewerCommands) Doctor(ctx context.Context) (findings []backend.Finding) {
	for _, check := range examineAll(ctx, c.client) {
		findings = append(findings, backend.Finding{
			Name: check.Name, Verdict: string(check.Verdict), Detail: check.Detail, Cure: check.Cure, Phrases: check.Phrases,
		})
	}
	return findings
}

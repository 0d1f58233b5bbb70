package daemon

import (
	"os"

	"pillion/backend/internal/process/api"
)

func (d *Daemon) status() api.Status {
	d.settings.Refresh()
	status := api.Stopped(d.home)
	status.Running, status.Version, status.PID, status.URL, status.Desktop = true, api.Version, os.Getpid(), d.URL(),
		d.options.Desktop
	tabs := map[string]int{}
	for _, tab := range d.browsers.Tabs() {
		tabs[tab.Browser]++
	}
	for _, info := range d.browsers.Browsers() {
		status.Browsers = append(status.Browsers, api.BrowserStatus{
			ID: info.ID, Name: info.Name, Kind: string(info.Kind), Status: string(info.Status), Tabs: tabs[info.ID],
		})
	}
	state := d.control.State()
	status.TakenOver, status.Waiting = state.HoldAll, d.waiting()
	for _, agent := range state.Agents {
		if !agent.Away {
			status.Agents = append(status.Agents, api.AgentStatus{Name: agent.Name, Tab: agent.Current, Busy: agent.Busy})
		}
	}
	return status
}

package daemon

import (
	"context"
	"slices"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/fanout"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
)

// controlled is the tabs that agents have in one browser.
type controlled struct {
	tabs []driver.TargetID
	held bool
}

// showControl keeps each extension's pop-up showing the tabs that agents have in its browser.
func showControl(browsers *browser.Manager, hub *control.Hub) (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	var changed fanout.Signal
	context.AfterFunc(ctx, hub.Watch(func(control.Event) { changed.Raise() }))
	context.AfterFunc(ctx, browsers.Watch(func(event browser.Event) {
		if event.Kind == browser.BrowsersChanged {
			changed.Raise()
		}
	}))
	go func() {
		var shown map[driver.ControlDisplay]controlled
		for ctx.Err() == nil {
			next, current := changed.Next(), controlledTabs(browsers, hub)
			for display, now := range current {
				if before := shown[display]; before.held != now.held || !slices.Equal(before.tabs, now.tabs) {
					display.ShowControl(now.tabs, now.held)
				}
			}
			shown = current
			select {
			case <-next:
			case <-ctx.Done():
			}
		}
	}()
	return stop
}

func controlledTabs(browsers *browser.Manager, hub *control.Hub) map[driver.ControlDisplay]controlled {
	all := map[driver.ControlDisplay]controlled{}
	for _, info := range browsers.Browsers() {
		display, shows := browsers.Driver(info.ID).(driver.ControlDisplay)
		if !shows {
			continue
		}
		var found controlled
		state := hub.State()
		for _, tab := range browsers.Tabs() {
			if t := state.Tabs[tab.ID]; tab.Browser == info.ID && t.Owner != "" {
				found = controlled{append(found.tabs, tab.Target()), found.held || t.Held}
			}
		}
		all[display] = found
	}
	return all
}

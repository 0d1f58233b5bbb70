package control

import (
	"slices"

	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
)

func (h *Hub) onBrowserEvent(event browser.Event) {
	switch event.Kind {
	case browser.TabOpened:
		h.update(func() { h.onOpenedLocked(event.Tab) })
	case browser.TabAttached:
		h.followSeals(event.Tab)
	case browser.TabClosed:
		h.update(func() { h.onClosedLocked(event.Tab) })
	case browser.TabSlept:
		h.update(func() {
			if owner := h.tabLocked(event.Tab).owner; owner != nil {
				owner.tell("The browser stopped; %s loads afresh when used, and its old refs are void.", event.Tab.ID)
			}
		})
	case browser.TakenOver:
		h.update(func() {
			if h.tabLocked(event.Tab).owner != nil {
				h.takeOverLocked(event.Tab)
			}
		})
	case browser.TabUsed:
		h.update(func() { h.tabLocked(event.Tab).used = true })
	case browser.PopupRefused:
		h.update(func() { h.onPopupRefusedLocked(event.Tab) })
	case browser.DownloadChanged:
		h.onDownload(event.Download)
	default:
	}
}

// onOpenedLocked gives a pop-up its opener's owner and hold.
func (h *Hub) onOpenedLocked(tab *browser.Tab) {
	opener := h.tabs[tab.Opener]
	state := h.tabLocked(tab)
	// Once Pillion has released a tab of the person's browser, the tabs that it opens belong to the person.
	if opener == nil || tab.Kind == driver.Personal && opener.hold == 0 && tab.Opener.Attached() == nil {
		return
	}
	byPerson := h.personDrivesLocked(opener)
	state.hold, state.used, state.actor = opener.hold, byPerson, opener.actor
	state.interrupted = slices.Clone(opener.interrupted)
	state.spare = opener.owner != nil || opener.spare && !opener.used
	if opener.owner == nil {
		return
	}
	state.owner, state.opened, state.script = opener.owner, true, opener.script
	if opener.running != nil {
		state.scriptOpened = opener.running.scripting
		opener.running.opened = append(opener.running.opened, tab)
	} else {
		state.owner.tellOpened(tab)
	}
}

func (h *Hub) onPopupRefusedLocked(opener *browser.Tab) {
	state := h.tabLocked(opener)
	if state.running != nil {
		state.running.popupRefused = true
	}
	if state.owner != nil {
		state.owner.tell("A pop-up of %s was closed unloaded, because the browser has its limit of %d tabs. "+
			"Close some, then open it again.", opener.ID, browser.MaxTabs)
	}
}

func (h *Hub) onClosedLocked(tab *browser.Tab) {
	state := h.tabs[tab]
	if state != nil && state.hold != 0 {
		h.passHoldLocked(tab, state)
	}
	delete(h.tabs, tab)
	if h.viewed == tab {
		h.viewed = nil
	}
	for _, a := range h.agents {
		if state != nil && state.closer == a {
			h.leaveClosedLocked(a, tab)
			continue
		}
		if a.current != tab {
			if state != nil && state.owner == a {
				a.tell("Tab %s closed.", tab.ID)
			}
			continue
		}
		a.current, a.lost = nil, tab
		if opener := h.tabs[tab.Opener]; opener != nil && opener.owner == a {
			a.current = tab.Opener
			a.tell("Tab %s closed; back on %s, which opened it.", tab.ID, tab.Opener.ID)
		}
	}
}

// leaveClosedLocked moves an agent off a tab that it closed itself: to the opener, or else to its latest tab.
func (h *Hub) leaveClosedLocked(a *agent, closed *browser.Tab) {
	if a.current != closed {
		return
	}
	a.current, a.lost = nil, nil
	if owned := h.ownedLocked(a); slices.Contains(owned, closed.Opener) {
		a.current = closed.Opener
	} else if len(owned) > 0 {
		a.current = owned[len(owned)-1]
	}
}

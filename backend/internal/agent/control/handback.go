package control

import (
	"fmt"
	"slices"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/pins"
)

// handBackLife is how long a hand-back waits for an agent that does not call.
const handBackLife = 7 * 24 * time.Hour

// HandBack is the end of a hold, kept until a reply has reported it to its agent.
type HandBack struct {
	// Agent is empty for comments that no agent has claimed yet.
	Agent string    `json:"agent"`
	Time  time.Time `json:"time"`
	// Tab is the id of the tab where the person ended up. It is empty for an agent that had none of the tabs.
	Tab  string `json:"tab,omitzero"`
	Note string `json:"note,omitzero"`
	// Request is the message of the request that this answers, if any, and AskedOn the id of its tab.
	Request string `json:"request,omitzero"`
	AskedOn string `json:"askedOn,omitzero"`
	// Closed is set when the request's tab was closed and not handed back.
	Closed bool `json:"closed,omitzero"`
	// Comments come in a hand-back of their own.
	Comments []pins.Pin `json:"comments,omitzero"`

	// teller is the call whose reply reports it.
	teller *Call
}

// HasWords reports whether the person wrote something, which the agent must read before it acts.
func (back HandBack) HasWords() bool { return back.Note != "" || len(back.Comments) > 0 }

// keepLocked stores a hand-back and drops the agent's earlier ones that add nothing to it.
func (h *Hub) keepLocked(back *HandBack) {
	back.Time = time.Now()
	h.handBacks = append(slices.DeleteFunc(h.handBacks, func(old *HandBack) bool {
		return old.Agent == back.Agent && old.Tab == back.Tab && !old.HasWords() && old.Request == ""
	}), back)
}

// HandBacks returns the hand-backs not yet reported to the agent. The call's reply must report them.
func (c *Call) HandBacks() (untold []HandBack) {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	c.claimLocked(c.tab)
	for _, back := range c.hub.handBacks {
		if back.Agent == c.agent.name && back.teller == nil {
			back.teller, untold = c, append(untold, *back)
		}
	}
	return untold
}

// settleHandBacksLocked forgets the hand-backs that an ending call reported, or keeps them for the next call if
// the reply will not arrive.
func (c *Call) settleHandBacksLocked(replied bool) {
	h, a := c.hub, c.agent
	h.handBacks = slices.DeleteFunc(h.handBacks, func(back *HandBack) bool {
		if back.teller != c {
			return false
		}
		if back.teller = nil; replied && back.HasWords() {
			a.briefings++
		}
		return replied
	})
	if state := h.tabs[c.shown]; replied && state != nil && slices.Contains(state.unseenBy, a.name) {
		state.unseenBy = slices.DeleteFunc(state.unseenBy, func(name string) bool { return name == a.name })
		a.briefings++
	}
}

// Unseen reports whether the person has used a tab since the agent was shown it, and the call's reply does not show that yet.
func (c *Call) Unseen(tab *browser.Tab) bool {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	state := c.hub.tabs[tab]
	return c.shown != tab && state != nil && slices.Contains(state.unseenBy, c.agent.name)
}

// NoteShown records that the call's reply shows what the person changed in a tab, or with nil in none.
func (c *Call) NoteShown(tab *browser.Tab) {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	c.shown = tab
}

// HandedBack returns the tab that a reply with USER_HANDED_BACK should show, or nil.
func (c *Call) HandedBack() *browser.Tab {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	return c.shown
}

// checkHandBack refuses an action that the agent chose without knowing the person's note, or their changes to tab,
// which may be nil.
func (c *Call) checkHandBack(tab *browser.Tab) error {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	return c.checkHandBackLocked(tab)
}

func (c *Call) checkHandBackLocked(tab *browser.Tab) error {
	h, a := c.hub, c.agent
	c.claimLocked(tab)
	noted := slices.IndexFunc(h.handBacks, func(back *HandBack) bool { return back.Agent == a.name && back.HasWords() })
	unseen := func(tab *browser.Tab) bool {
		return h.tabs[tab] != nil && slices.Contains(h.tabs[tab].unseenBy, a.name)
	}
	if noted >= 0 && !unseen(tab) {
		tab, _ = h.config.Browsers.Tab(h.handBacks[noted].Tab)
	}
	var did string
	switch {
	case noted >= 0 && unseen(tab):
		did = "left a note and used " + tab.ID
	case noted >= 0:
		did = "left a note"
	case unseen(tab):
		did = "used " + tab.ID + " since you saw it"
	case c.briefings != a.briefings:
		return fault.New(fault.UserHandedBack,
			"The person handed back, and you sent this call before you heard of it, so nothing ran. "+
				"Read your other replies, then decide again.")
	default:
		return nil
	}
	// The refusal counts as showing the tab, so a page that cannot be read is not refused for ever.
	if state := h.tabs[tab]; state != nil && !h.heldLocked(state) {
		c.shown = tab
	}
	return fault.New(fault.UserHandedBack, "The person %s, so nothing ran. Read what follows, then decide again.", did)
}

// String tells the agent of a hand-back.
func (back HandBack) String() (words string) {
	request := quote.Text(quote.Cut(back.Request, 80))
	switch {
	case len(back.Comments) > 0:
		return back.CommentWords(nil)
	case back.Closed:
		return fmt.Sprintf("Your request %s has ended unanswered, because %s is closed.", request, back.Tab)
	case back.Request != "":
		words = fmt.Sprintf("The person handed the tab back (%s), in answer to %s.", back.Tab, request)
	case back.Tab == "":
		words = "The person had taken over every tab and has handed back."
	default:
		words = fmt.Sprintf("The person had taken over and has handed %s back; it may have changed.", back.Tab)
	}
	if back.Note != "" {
		words += "\nTheir note: " + quote.Text(back.Note)
	}
	return words
}

package live

import (
	"context"
	"time"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/pins"
)

// pinsTimeout ends a look at a page that hangs. The viewer asks again with each frame.
const pinsTimeout = 2 * time.Second

// Comments are the unsent comments of the viewed tab.
type Comments struct {
	Tab  string `json:"tab"`
	Pins []Pin  `json:"pins"`
	// Wanted is set while an agent asks for comments.
	Wanted bool `json:"wanted"`
}

func (Comments) eventName() string { return "comments" }

// Pin is one comment.
type Pin struct {
	ID   string `json:"id"`
	Note string `json:"note"`
}

func (v *viewer) comments() (comments Comments) {
	var tab *browser.Tab
	v.server.locked(func() { tab = v.tab })
	if tab == nil || !v.maySee(tab) {
		return comments
	}
	unsent, wanted := v.server.Control.Pins(tab)
	for _, pin := range unsent {
		comments.Pins = append(comments.Pins, Pin{pin.Anchor.ID, pin.Note})
	}
	comments.Tab, comments.Wanted = tab.ID, wanted
	return comments
}

// pinnedPage is for looking only, so it neither waits for an agent nor keeps one waiting.
func (v commentCommands) pinnedPage(ctx context.Context) (*browser.Tab, *page.Page, error) {
	tab, err := v.seenTab(ctx)
	if err != nil {
		return nil, nil, err
	}
	p, err := v.visiblePage(ctx, tab)
	return tab, p, err
}

func (v commentCommands) aimPin(ctx context.Context, at page.Point) (page.Rect, error) {
	_, p, err := v.pinnedPage(ctx)
	if err != nil {
		return page.Rect{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, pinsTimeout)
	defer cancel()
	return pins.Aim(ctx, p, at)
}

// addPin takes a point as a place without a width, and returns the pin's id.
func (v commentCommands) addPin(ctx context.Context, place page.Rect) (string, error) {
	s := v.server
	tab, p, err := v.pinnedPage(ctx)
	switch {
	case err != nil:
		return "", err
	case s.Control.AgentActs(tab):
		return "", errAgentActs
	case s.URLs().Check(tab.Info().URL) != nil:
		return "", phrase.New("This page is closed to agents, so they cannot be shown a part of it.")
	}
	ctx, unguard := p.Guard(ctx)
	defer unguard()
	pin, err := pins.Place(ctx, p, place, s.Redactor, s.URLs().Check)
	if err != nil {
		return "", phrase.New("Nothing could be pinned there. Try again.").For(err)
	}
	pin.Private = tab.Context != ""
	return pin.Anchor.ID, s.Control.AddPin(tab, pin)
}

func (v commentCommands) writePin(ctx context.Context, args Pin) error {
	tab, err := v.seenTab(ctx)
	if err == nil {
		v.server.Control.WritePin(tab, args.ID, quote.Cut(args.Note, maxNote))
	}
	return err
}

func (v commentCommands) removePins(ctx context.Context, ids []string) error {
	tab, err := v.seenTab(ctx)
	if err == nil {
		v.server.Control.RemovePins(tab, ids)
	}
	return err
}

// findPins returns the boxes of the pins that are in view, by their ids.
func (v commentCommands) findPins(ctx context.Context, _ none) (map[string]page.Rect, error) {
	tab, p, err := v.pinnedPage(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, pinsTimeout)
	defer cancel()
	unsent, _ := v.server.Control.Pins(tab)
	boxes := map[string]page.Rect{}
	for i, found := range pins.Find(ctx, p, unsent, false) {
		if found.Box.Width > 0 {
			boxes[unsent[i].Anchor.ID] = found.Box
		}
	}
	return boxes, nil
}

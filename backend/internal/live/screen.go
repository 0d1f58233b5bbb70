package live

import (
	"context"
	"errors"
	"math"

	"pillion/backend/internal/page"
)

// The most pixels that a frame may have.
const maxFrameWidth, maxFrameHeight = 2560, 1600

// Screen is the room that a viewer has for the page.
type Screen struct {
	Width  int `json:"width"`
	Height int `json:"height"`
	// Scale is the viewer's device pixel ratio.
	Scale float64 `json:"scale"`
	Phone bool    `json:"phone"`
}

// viewport lays a page out to fill the screen at a zoom factor.
func (s Screen) viewport(zoom float64, mobile bool) page.Viewport {
	width, height := max(math.Floor(float64(s.Width)/zoom), 1), max(math.Floor(float64(s.Height)/zoom), 1)
	return page.Viewport{
		Width: int(width), Height: int(height), Mobile: s.Phone && mobile,
		Scale: min(s.Scale*zoom, maxFrameWidth/width, maxFrameHeight/height),
	}
}

func (v *viewer) resize(_ context.Context, screen Screen) error {
	if min(screen.Width, screen.Height) < 1 || max(screen.Width, screen.Height) > 16384 || screen.Scale < 0.1 || screen.Scale > 16 {
		return errors.New("that is not the size of a screen")
	}
	s := v.server
	s.mu.Lock()
	v.screen = screen
	s.mu.Unlock()
	if !screen.Phone {
		// Agents' new tabs, and the next browser, are made for this screen. A phone changes only what it looks at.
		plain := screen.viewport(1, false)
		s.Browsers.SetViewport(plain)
		s.Chromium.SetScale(max(plain.Scale, 1))
	}
	v.fitPage()
	return nil
}

// fitPage sizes the viewed page for this viewer. Of several viewers, the last to do so wins.
func (v *viewer) fitPage() {
	s := v.server
	mobile := s.Settings.Get().Mobile
	s.mu.Lock()
	c, screen := v.cast, v.screen
	if c == nil || screen.Width == 0 {
		s.mu.Unlock()
		return
	}
	viewport := screen.viewport(s.notesLocked(c.tab).zoom, mobile)
	s.mu.Unlock()
	c.page.SetViewport(viewport)
}

// Visibility says whether the person can see the viewer. A hidden one gets no frames.
type Visibility struct {
	Visible bool `json:"visible"`
}

func (v *viewer) setVisible(_ context.Context, args Visibility) error {
	v.server.update(func() { v.visible, v.wake = args.Visible, true })
	return nil
}

// TabID names a tab.
type TabID struct {
	Tab string `json:"tab"`
}

func (v *viewer) view(_ context.Context, args TabID) error {
	// A tab that has just closed is about to leave the viewer's strip anyway.
	if tab, _ := v.server.Browsers.Tab(args.Tab); tab != nil {
		v.server.update(func() {
			v.chooseLocked(tab)
			v.wake = true
		})
	}
	return nil
}

package live

import (
	"context"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/viewer/stream"
)

func (v viewCommands) resize(_ context.Context, screen stream.Screen) error {
	if !screen.Valid() {
		return phrase.New("That is not the size of a screen.")
	}
	s := v.server
	s.locked(func() { v.screen = screen })
	if !screen.Phone {
		// This screen's size is used for agents' new tabs and the next browser. A phone resizes
		// only the tab that it shows.
		plain := screen.Viewport(1, false)
		s.Browsers.SetViewport(plain)
		s.Chromium.SetScale(max(plain.Scale, 1))
	}
	v.fitPage()
	return nil
}

// fitPage sizes the viewed page for this viewer. With several viewers the last one wins, but a larger screen leaves a
// phone's page alone: it can show the phone's layout in full, whereas its own would be unreadable on the phone.
func (v *viewer) fitPage() { v.sizePage(false) }

// claimPage sizes the page for the viewer in which the person is using it.
func (v *viewer) claimPage() { v.sizePage(true) }

func (v *viewer) sizePage(inUse bool) {
	s := v.server
	mobile := s.Settings.Get().Mobile
	var sized *cast
	var viewport page.Viewport
	s.locked(func() {
		c, screen := v.cast, v.screen
		if c != nil && screen.Width != 0 && (inUse || screen.Phone || c.sizer == nil || !c.sizer.screen.Phone) {
			sized, c.sizer, viewport = c, v, screen.Viewport(c.tab.State.Zoom(), mobile)
		}
	})
	if sized != nil {
		sized.page.Screen.SetViewport(viewport)
	}
}

// Visibility says whether the person can see the viewer. A hidden one gets no frames.
type Visibility struct {
	Visible bool `json:"visible"`
}

func (v viewCommands) setVisible(_ context.Context, args Visibility) error {
	v.server.update(func() { v.visible, v.wake = args.Visible, true })
	return nil
}

// TabID names a tab.
type TabID struct {
	Tab string `json:"tab"`
}

func (v viewCommands) view(_ context.Context, args TabID) error {
	// A tab that has just closed is about to leave the viewer's strip anyway.
	if tab, _ := v.server.Browsers.Tab(args.Tab); tab != nil {
		v.server.update(func() {
			v.chooseLocked(tab)
			v.wake = true
		})
	}
	return nil
}

// Zoom is how large a tab's page is drawn; 1 is actual size.
type Zoom struct {
	Factor float64 `json:"factor"`
}

func (v viewCommands) zoom(ctx context.Context, args Zoom) error {
	if args.Factor < 0.25 || args.Factor > 5 {
		return phrase.New("Zoom goes from 25% to 500%.")
	}
	return v.changeZoom(ctx, func(float64) float64 { return args.Factor })
}

func (v viewCommands) stepZoom(ctx context.Context, step stream.ZoomStep) error {
	return v.changeZoom(ctx, step.From)
}

func (v viewCommands) changeZoom(ctx context.Context, next func(factor float64) float64) error {
	tab, err := v.seenTab(ctx)
	if err != nil {
		return err
	}
	if p := tab.Attached(); p != nil && p.Traits().Windowed {
		return phrase.New("This tab has a window of its own. Zoom it there.")
	}
	v.server.update(func() {
		factor := next(tab.State.Zoom())
		tab.State.EditView(func(view *page.View) { view.Zoom = factor })
	})
	v.claimPage()
	return nil
}

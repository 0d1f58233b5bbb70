package live

import (
	"context"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/viewer/input"
	"pillion/backend/internal/viewer/stream"
)

// cast is one page being streamed, shared by the viewers that show it. It ends when the last of them leaves.
type cast struct {
	server *Server
	tab    *browser.Tab
	page   *page.Page
	frames *stream.Stream
	input  *input.Target
	end    context.CancelFunc

	// Guarded by server.mu. sizer is the viewer whose screen the page is laid out for.
	viewers map[*viewer]struct{}
	sizer   *viewer
}

func (v *viewer) currentCast() *cast {
	v.server.mu.Lock()
	defer v.server.mu.Unlock()
	return v.cast
}

// join moves the viewer to the cast of a tab's page, or out of its cast if there is no tab or page.
func (v *viewer) join(tab *browser.Tab) {
	var p *page.Page
	if tab != nil {
		p = tab.Attached()
	}
	s := v.server
	var left *cast
	var heir *viewer
	var stays, wasPhone bool
	s.locked(func() {
		if left, wasPhone = v.cast, v.screen.Phone; left == nil && p == nil || left != nil && left.page == p {
			stays = true
			return
		}
		if v.cast = nil; left != nil {
			heir = left.leaveLocked(v)
		}
		if p != nil {
			v.cast = s.castLocked(tab, p)
			v.cast.viewers[v] = struct{}{}
			v.cast.frames.Add(v.frames)
		}
	})
	if stays {
		return
	}
	if left != nil {
		s.inputOf(left.tab).add(v.guard, func() { left.input.Leave(&v.person) }, 0)
	}
	v.fitPage()
	if heir != nil {
		heir.fitPage()
	} else if left != nil && wasPhone {
		// Agents get a desktop viewport back once the phone stops viewing the page.
		left.page.Screen.SetViewport(page.DefaultViewport)
	}
}

// leaveLocked returns a viewer that stays, if any does.
func (c *cast) leaveLocked(v *viewer) *viewer {
	delete(c.viewers, v)
	if c.sizer == v {
		c.sizer = nil
	}
	c.frames.Remove(v.frames)
	c.input.Forget(&v.person)
	for heir := range c.viewers {
		return heir
	}
	delete(c.server.casts, c.page)
	c.end()
	return nil
}

func (s *Server) castLocked(tab *browser.Tab, p *page.Page) *cast {
	if c := s.casts[p]; c != nil {
		return c
	}
	life, end := context.WithCancel(s.life)
	c := &cast{server: s, tab: tab, page: p, end: end, viewers: map[*viewer]struct{}{}}
	c.frames = stream.Start(life, tab.ID, p, s.Settings, c.guard)
	c.input = input.Attach(life, p, c.frames, c.guard, func(ctx context.Context, use func(*page.Page) error) error {
		return s.Browsers.Scratch(ctx, tab.Browser, use)
	})
	s.casts[p] = c
	return c
}

// guard runs work for the cast. A panic closes the viewers that show its page.
func (c *cast) guard(work func()) {
	if fault.Panics(work) {
		c.server.locked(func() {
			for v := range c.viewers {
				v.end()
			}
		})
	}
}

package page

import (
	"github.com/chromedp/cdproto/input"

	"pillion/backend/internal/chrome/cdp"
)

// MouseEvent differs from the generated type in sending a wheel's zero deltas, without which Chromium refuses it.
type MouseEvent struct {
	Type       string  `json:"type"`
	X          float64 `json:"x"`
	Y          float64 `json:"y"`
	Modifiers  int64   `json:"modifiers"`
	Button     string  `json:"button,omitzero"`
	Buttons    int64   `json:"buttons"`
	ClickCount int64   `json:"clickCount"`
	Force      float64 `json:"force"`
	DeltaX     float64 `json:"deltaX"`
	DeltaY     float64 `json:"deltaY"`
}

// SendMouse sends the tab one mouse event.
func (p *Page) SendMouse(event MouseEvent) cdp.Reply[cdp.Empty] {
	return cdp.Send(p.session, cdp.Command[MouseEvent, cdp.Empty]{Method: input.CommandDispatchMouseEvent}, event)
}

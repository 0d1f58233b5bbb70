package pins

import (
	"cmp"
	"fmt"
	"strings"

	"pillion/backend/internal/base/quote"
)

// Words is the comment as an agent reads it. Element names its element with a ref, and may be empty.
func (p Pin) Words(element string) string {
	note, on := "(no words)", cmp.Or(element, quote.Text(p.Anchor.Sketch))
	if p.Note != "" {
		note = quote.Text(p.Note)
	}
	if size := fmt.Sprintf("%.0f×%.0f", p.Box.Width, p.Box.Height); p.IsArea() {
		on = "an area (" + size + ") of " + on
	} else {
		on += " (" + size + ")"
	}
	selector := quote.Text(quote.Cut(p.Anchor.Selector, maxFact))
	if p.Host != "" {
		selector += " in the shadow root of " + quote.Text(p.Host)
	}
	if p.Framed {
		selector += " in the frame " + quote.Cut(p.Anchor.Address, 200)
	}
	rows := []string{note, "on " + on, "selector " + selector, "styles " + quote.Text(p.Styles)}
	if len(p.Components) > 0 {
		rows = append(rows, "component "+quote.Text(strings.Join(p.Components, " in ")))
	}
	if p.Source != "" {
		rows = append(rows, "source "+quote.Text(p.Source))
	}
	return strings.Join(rows, "\n   ")
}

package live

import (
	"context"
	"encoding/base64"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/viewer/input"
)

// findIconLocked looks once in each top document for its icon, which the browser itself fetches.
func (s *Server) findIconLocked(notes *tabNotes, p *page.Page) {
	document := p.Top()
	if document == nil || notes.iconOf == document {
		return
	}
	notes.iconOf = document
	// A tab can do without its icon.
	go fault.Panics(func() {
		ctx, cancel := context.WithTimeout(s.life, commandTimeout)
		defer cancel()
		icon := ""
		if image, err := input.Icon(ctx, document); err == nil {
			icon = "data:" + image.Type + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
		}
		s.update(func() {
			if !document.Gone() {
				notes.icon = icon
			}
		})
	})
}

// newIcons lists the icons that differ from what the viewer has.
func (v *viewer) newIcons() (icons []Icon) {
	v.server.mu.Lock()
	defer v.server.mu.Unlock()
	known := v.icons
	v.icons = map[string]string{}
	for tab, notes := range v.server.notes {
		if v.icons[tab] = notes.icon; notes.icon != known[tab] {
			icons = append(icons, Icon{Tab: tab, URL: notes.icon})
		}
	}
	return icons
}

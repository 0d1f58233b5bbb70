package live

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/emulation"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
)

const maxWishes = 50

// Wish is a page's request for something that only the person can grant. The viewer shows it as a card.
type Wish struct {
	ID     int64  `json:"id"`
	Kind   string `json:"kind" enum:"location,notifications,clipboard,app,popup,print,picker,passkey,screen,payment,device"`
	Origin string `json:"origin"`
	URL    string `json:"url"`
}

// takeWish keeps a wish for the person, unless it results from an agent's work, which must not wait on a card.
func (s *Server) takeWish(tab *browser.Tab, wish page.Wish) (taken bool) {
	controlled, acts := s.Control.State().Tabs[tab.ID], s.Control.AgentActs(tab)
	s.update(func() {
		persons := false
		for v := range s.viewers {
			persons = persons || controlled.Owner == "" || controlled.Held || v.tab == tab && v.person.PressedWithin(choosersFollow)
		}
		notes := s.notesLocked(tab)
		notes.wishes = slices.DeleteFunc(notes.wishes, func(w page.Wish) bool { return w.Document.Gone() })
		if taken = persons && !acts && len(notes.wishes) < maxWishes && !slices.Contains(notes.blocked, subjectOf(wish)); taken {
			notes.wishes = append(notes.wishes, wish)
		}
	})
	return taken
}

// subjectOf is the same for the wishes that one card stands for.
func subjectOf(wish page.Wish) string { return wish.Origin() + " " + wish.Kind }

// describeWishes gives the first of each kind, so that a card never changes under the pointer.
func describeWishes(wishes []page.Wish) (described []Wish) {
	for _, wish := range wishes {
		if !wish.Document.Gone() && !slices.ContainsFunc(described, func(w Wish) bool { return w.Kind == wish.Kind }) {
			described = append(described, Wish{ID: wish.ID, Kind: wish.Kind, Origin: wish.Origin(), URL: wish.URL})
		}
	}
	return described
}

// Granting answers a Wish.
type Granting struct {
	ID int64 `json:"id"`
	// Answer "block" also refuses the site's later wishes of that kind in this tab.
	Answer string `json:"answer" enum:"allow,dismiss,block"`
	// Clipboard and Place are what the viewer's device has.
	Clipboard string `json:"clipboard,omitzero"`
	Place     *Place `json:"place,omitzero"`
}

// Place is a position on Earth, with its accuracy in metres.
type Place struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
	Accuracy  float64 `json:"accuracy"`
}

func (v *viewer) grantWish(ctx context.Context, args Granting) error {
	tab, err := v.personsTab(ctx)
	if err != nil {
		return err
	}
	answered := v.server.removeWishes(tab, args)
	defer func() {
		for _, wish := range answered {
			wish.Resume(ctx, args.Clipboard)
		}
	}()
	if len(answered) == 0 || args.Answer != "allow" {
		return nil
	}
	switch wish := answered[0]; wish.Kind {
	case "popup":
		return v.open(ctx, v.server.beside(tab, wish.URL), false)
	case "notifications":
		return v.server.permit(ctx, tab, wish, "notifications")
	case "location":
		if at := args.Place; at != nil {
			cdp.Send(wish.Document.Session, emulation.SetGeolocationOverride,
				emulation.SetGeolocationOverrideParams{Latitude: &at.Latitude, Longitude: &at.Longitude, Accuracy: &at.Accuracy})
		}
		return v.server.permit(ctx, tab, wish, "geolocation")
	}
	return nil
}

// removeWishes returns the wishes that an answer settles, the one on the card first.
func (s *Server) removeWishes(tab *browser.Tab, args Granting) (answered []page.Wish) {
	s.update(func() {
		notes := s.notesLocked(tab)
		at := slices.IndexFunc(notes.wishes, func(w page.Wish) bool { return w.ID == args.ID && !w.Document.Gone() })
		if at < 0 {
			return
		}
		shown := notes.wishes[at]
		if args.Answer == "block" {
			notes.blocked = append(notes.blocked, subjectOf(shown))
		}
		notes.wishes = slices.DeleteFunc(notes.wishes, func(w page.Wish) bool {
			same := w.Kind == shown.Kind && w.Document == shown.Document && (w.URL == shown.URL || args.Answer != "allow")
			if same {
				answered = append(answered, w)
			}
			return same
		})
	})
	return answered
}

func (s *Server) permit(ctx context.Context, tab *browser.Tab, wish page.Wish, permission string) error {
	permitter, can := s.Browsers.Driver(tab.Browser).(driver.Permitter)
	if !can {
		return phrase.New("The browser does not allow that in this tab.")
	}
	return permitter.Permit(ctx, tab.Context, wish.Origin(), permission)
}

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

const maxPermissionRequests = 50

// PermissionRequest is a page's request for something that only the person can grant. The viewer shows it as a card.
type PermissionRequest struct {
	ID     int64  `json:"id"`
	Kind   string `json:"kind" enum:"location,notifications,clipboard,app,popup,print,picker,passkey,screen,payment,device"`
	Origin string `json:"origin"`
	URL    string `json:"url"`
}

// takePermissionRequest keeps a request for the person, unless it results from an agent's work, which must not wait on a card.
func (s *Server) takePermissionRequest(tab *browser.Tab, request page.PermissionRequest) (taken bool) {
	controlled, acts := s.Control.State().Tabs[tab.ID], s.Control.AgentActs(tab)
	s.update(func() {
		persons := false
		for v := range s.viewers {
			persons = persons || controlled.Owner == "" || controlled.Held ||
				v.tab == tab && v.person.PressedWithin(choosersFollow)
		}
		notes := s.notesLocked(tab)
		notes.requests = slices.DeleteFunc(notes.requests, func(w page.PermissionRequest) bool { return w.Document.Gone() })
		if taken = persons && !acts && len(notes.requests) < maxPermissionRequests &&
			!slices.Contains(notes.blocked, subjectOf(request)); taken {
			notes.requests = append(notes.requests, request)
		}
	})
	return taken
}

// subjectOf is the same for the requests that one card stands for.
func subjectOf(request page.PermissionRequest) string { return request.Origin() + " " + request.Kind }

// describePermissionRequests gives the first of each kind, so that a card never changes under the pointer.
func describePermissionRequests(requests []page.PermissionRequest) (described []PermissionRequest) {
	for _, request := range requests {
		if !request.Document.Gone() &&
			!slices.ContainsFunc(described, func(w PermissionRequest) bool { return w.Kind == request.Kind }) {
			described = append(described, PermissionRequest{
				ID: request.ID, Kind: request.Kind, Origin: request.Origin(), URL: request.URL,
			})
		}
	}
	return described
}

// Granting answers a PermissionRequest.
type Granting struct {
	ID int64 `json:"id"`
	// Answer "block" also refuses the site's later requests of that kind in this tab.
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

func (v pageCommands) grantPermission(ctx context.Context, args Granting) error {
	tab, err := v.personsTab(ctx)
	if err != nil {
		return err
	}
	answered := v.server.removePermissionRequests(tab, args)
	defer func() {
		for _, request := range answered {
			request.Resume(ctx, args.Clipboard)
		}
	}()
	if len(answered) == 0 || args.Answer != "allow" {
		return nil
	}
	switch request := answered[0]; request.Kind {
	case "popup":
		return tabCommands(v).open(ctx, v.server.beside(tab, request.URL), false)
	case "notifications":
		return v.server.permit(ctx, tab, request, "notifications")
	case "location":
		if at := args.Place; at != nil {
			cdp.Send(request.Document.Session, emulation.SetGeolocationOverride,
				emulation.SetGeolocationOverrideParams{Latitude: &at.Latitude, Longitude: &at.Longitude, Accuracy: &at.Accuracy})
		}
		return v.server.permit(ctx, tab, request, "geolocation")
	}
	return nil
}

// removePermissionRequests returns the requests that an answer settles, the one on the card first.
func (s *Server) removePermissionRequests(tab *browser.Tab, args Granting) (answered []page.PermissionRequest) {
	s.update(func() {
		notes := s.notesLocked(tab)
		at := slices.IndexFunc(notes.requests, func(w page.PermissionRequest) bool {
			return w.ID == args.ID && !w.Document.Gone()
		})
		if at < 0 {
			return
		}
		shown := notes.requests[at]
		if args.Answer == "block" {
			notes.blocked = append(notes.blocked, subjectOf(shown))
		}
		notes.requests = slices.DeleteFunc(notes.requests, func(w page.PermissionRequest) bool {
			same := w.Kind == shown.Kind && w.Document == shown.Document && (w.URL == shown.URL || args.Answer != "allow")
			if same {
				answered = append(answered, w)
			}
			return same
		})
	})
	return answered
}

func (s *Server) permit(ctx context.Context, tab *browser.Tab, request page.PermissionRequest, permission string) error {
	permitter, can := s.Browsers.Driver(tab.Browser).(driver.Permitter)
	if !can {
		return phrase.New("The browser does not allow that in this tab.")
	}
	return permitter.Permit(ctx, tab.Context, request.Origin(), permission)
}

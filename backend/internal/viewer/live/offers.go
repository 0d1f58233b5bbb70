package live

import (
	"context"
	"strings"
	"time"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
)

// offerTime is how long a password waits in memory for the person's answer.
const offerTime = 10 * time.Minute

// SignInOffer asks whether to save what the person has just signed in with.
type SignInOffer struct {
	ID       int64  `json:"id"`
	Site     string `json:"site"`
	Username string `json:"username"`
	// Replaces names the saved sign-in whose password it would change.
	Replaces string `json:"replaces"`
}

// sentSignIn is what a form contained when it was submitted.
type sentSignIn struct {
	Origin   string `json:"origin"`
	Username string `json:"username"`
	Password string `json:"password"`
}

// offers has the latest offer. It is guarded by Server.mu.
type offers struct {
	lastID    int64
	described *SignInOffer
	sent      sentSignIn
}

func (s *Server) hearSignIns(event browser.Event) {
	if event.Kind != browser.TabAttached {
		return
	}
	tab, p := event.Tab, event.Tab.Attached()
	if p == nil {
		return
	}
	// A form in two steps has the user name in the first only. These events come one at a time.
	var named sentSignIn
	p.Watch(func(event page.Event) {
		var message struct {
			SignIn *sentSignIn `json:"signIn"`
		}
		if event.Kind != page.WorldMessage || event.World != page.Engine ||
			cdp.Decode([]byte(event.Payload), &message) != nil || message.SignIn == nil {
			return
		}
		sent := *message.SignIn
		if sent.Username = strings.TrimSpace(sent.Username); sent.Username != "" {
			named = sentSignIn{Origin: sent.Origin, Username: sent.Username}
		} else if named.Origin == sent.Origin {
			sent.Username = named.Username
		}
		control := s.Control.State()
		if sent.Password != "" && (control.HoldAll || control.Tabs[tab.ID].Held ||
			s.recording() != nil && control.Tabs[tab.ID].Activity == nil) {
			s.offer(sent)
		}
	})
}

func (s *Server) offer(sent sentSignIn) {
	saved, exists := s.SignIns.Account(sent.Origin, sent.Username)
	if _, err := policy.SignInOrigin(sent.Origin); err != nil || policy.Origin(sent.Origin) == "" ||
		exists && (saved.FromCommand || s.SignIns.HasPassword(saved.Name, sent.Password)) {
		return
	}
	if exists {
		sent.Username = saved.Username
	}
	s.update(func() {
		// A click and the submit that follows it report the same values.
		if s.offers.sent == sent {
			return
		}
		id := s.offers.lastID + 1
		s.offers = offers{id, &SignInOffer{id, sent.Origin, quote.Cut(sent.Username, maxTitle), saved.Name}, sent}
		time.AfterFunc(offerTime, func() { s.dropOffer(id) })
	})
}

func (s *Server) dropOffer(id int64) {
	s.update(func() {
		if s.offers.lastID == id {
			s.offers = offers{lastID: id}
		}
	})
}

// OfferAnswer answers a SignInOffer.
type OfferAnswer struct {
	ID   int64 `json:"id"`
	Save bool  `json:"save"`
	Ask  bool  `json:"ask"`
}

// answerOffer leaves the offer open if saving fails, so that the person can unlock the keychain and try again.
func (v signInCommands) answerOffer(ctx context.Context, args OfferAnswer) (saved SignInName, err error) {
	s := v.server
	s.mu.Lock()
	open := s.offers
	s.mu.Unlock()
	if args.Save && (open.described == nil || open.lastID != args.ID) {
		return saved, phrase.New("That sign-in is no longer on offer. Add it in the settings.")
	}
	if args.Save {
		if err := v.checkTrusted(); err != nil {
			return saved, err
		}
		saved.Name, err = s.SignIns.Keep(ctx, open.sent.Origin, open.sent.Username, open.sent.Password, args.Ask)
	}
	if err == nil {
		s.dropOffer(args.ID)
	}
	return saved, err
}

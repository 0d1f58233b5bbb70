package live

import (
	"context"
	"slices"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/timeline"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/viewer/bring"
)

// consentTimeout is how long the person has to answer in their own browser.
const consentTimeout = 5 * time.Minute

// SiteMenu is what the person can do about the sign-ins of a tab's sites.
type SiteMenu struct {
	// Sites starts with the one that the tab set out for. Shown is the one whose page it has.
	Sites []string `json:"sites"`
	Shown string   `json:"shown"`
	// Undoable are the sites whose sign-ins were brought into the tab's profile or context.
	Undoable []string `json:"undoable"`
}

func (v siteCommands) siteMenu(ctx context.Context, _ none) (SiteMenu, error) {
	tab, err := v.seenTab(ctx)
	if err != nil {
		return SiteMenu{}, err
	}
	return v.server.menuOf(tab), nil
}

func (s *Server) menuOf(tab *browser.Tab) (menu SiteMenu) {
	if tab.Kind == driver.Personal {
		return menu
	}
	for _, site := range bring.SitesOf(tab) {
		menu.Sites = append(menu.Sites, site.Name)
	}
	if address := tab.Info().URL; policy.Origin(address) != "" {
		menu.Shown = policy.Party(address)
	}
	menu.Undoable = s.bringer.Undoable(tab)
	return menu
}

// sitesNamed refuses a site that the tab has left since the person chose it.
func sitesNamed(tab *browser.Tab, names ...string) ([]bring.Site, error) {
	sites := slices.DeleteFunc(bring.SitesOf(tab), func(site bring.Site) bool { return !slices.Contains(names, site.Name) })
	if len(sites) == 0 || len(sites) != len(names) {
		return nil, phrase.New("The page has changed. Try again.")
	}
	return sites, nil
}

// Bringing asks for the sign-ins of Sites from the paired browser with the id From.
type Bringing struct {
	From  string   `json:"from"`
	Sites []string `json:"sites"`
}

// Arrived is what was brought, and where the tab then came to.
type Arrived struct {
	Brought []bring.Brought `json:"brought"`
	Menu    SiteMenu        `json:"menu"`
}

func (v siteCommands) bringSignIn(ctx context.Context, args Bringing) (arrived Arrived, err error) {
	s := v.server
	tab, err := v.personsTab(ctx)
	if err != nil {
		return arrived, err
	}
	sites, err := sitesNamed(tab, args.Sites...)
	if err != nil {
		return arrived, err
	}
	waiting, cancel := context.WithTimeout(v.life, consentTimeout)
	defer cancel()
	defer tab.KeepOpen()()
	_ = v.stopBringing(ctx, none{})
	s.locked(func() { v.stopWaiting = cancel })
	destination, document := bring.Destination(tab), tab.Info().URL

	arrived.Brought, err = s.bringer.Bring(waiting, args.From, tab, sites)
	changed := false
	for _, brought := range arrived.Brought {
		if brought.Cookies+brought.Items > 0 {
			changed = true
			s.Control.Guard().SignIn(control.JarOf(tab), brought.Site)
			s.noteSignInChange(tab, "bring", brought.Site)
		}
	}
	// The person may have gone elsewhere in the tab while their browser asked them.
	if changed && tab.Info().URL == document {
		s.loadAgain(v.life, tab, destination)
	}
	arrived.Menu = s.menuOf(tab)
	return arrived, err
}

func (v siteCommands) stopBringing(context.Context, none) error {
	v.server.locked(func() {
		if v.stopWaiting != nil {
			v.stopWaiting()
		}
	})
	return nil
}

func (v siteCommands) undoSignIn(ctx context.Context, args Site) error {
	tab, err := v.personsTab(ctx)
	if err == nil {
		err = v.server.bringer.Undo(ctx, tab, args.Site)
	}
	if err != nil {
		return err
	}
	v.server.noteSignInChange(tab, "bring_undo", args.Site)
	if _, err := sitesNamed(tab, args.Site); err == nil {
		v.server.loadAgain(ctx, tab, "")
	}
	return nil
}

func (v siteCommands) deleteCookies(ctx context.Context, args Site) error {
	tab, err := v.personsTab(ctx)
	if err != nil {
		return err
	}
	sites, err := sitesNamed(tab, args.Site)
	if err == nil {
		err = v.server.bringer.Delete(ctx, tab, sites[0])
	}
	if err == nil {
		v.server.noteSignInChange(tab, "delete_cookies", args.Site)
		v.server.loadAgain(ctx, tab, "")
	}
	return err
}

func (s *Server) noteSignInChange(tab *browser.Tab, verb, site string) {
	s.Timeline.Add(timeline.Entry{Agent: s.Control.State().Tabs[tab.ID].Owner, Tab: tab.ID, Verb: verb, Object: site}, nil)
}

// loadAgain has a tab load an address, or else its own, unless an agent has begun to act in it.
// The tab itself shows a load that fails.
func (s *Server) loadAgain(ctx context.Context, tab *browser.Tab, address string) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	p, err := tab.Page(ctx)
	if err != nil || !s.Control.PersonInput(tab) {
		return
	}
	if s.discardInput(tab); address == "" {
		err = p.Reload(ctx)
	} else {
		err = p.Navigate(ctx, address)
	}
	if err == nil {
		ctx, unguard := p.Guard(ctx)
		defer unguard()
		_, _ = action.AwaitLoad(ctx, p)
	}
}

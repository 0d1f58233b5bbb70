package settings

import (
	"maps"
	"sync"
)

const grantsVersion = 1

// Grants are the person's permanent answers to "may agents use this site?".
type Grants struct {
	path string

	mu    sync.Mutex
	sites map[string]bool
}

// OpenGrants reads grants.json, which may be missing.
func OpenGrants(home Home) (*Grants, error) {
	g := &Grants{path: home.Path("grants.json")}
	if err := Load(g.path, grantsVersion, &g.sites); err != nil {
		return nil, err
	}
	return g, nil
}

// Get returns the answer for site, if there is one.
func (g *Grants) Get(site string) (allowed, known bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	allowed, known = g.sites[site]
	return allowed, known
}

// All returns a copy of every answer.
func (g *Grants) All() map[string]bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.copyLocked()
}

// Set stores an answer. On an error nothing has changed.
func (g *Grants) Set(site string, allowed bool) error {
	return g.change(func(sites map[string]bool) { sites[site] = allowed })
}

// Remove forgets an answer, so that the person is asked again.
func (g *Grants) Remove(site string) error {
	return g.change(func(sites map[string]bool) { delete(sites, site) })
}

func (g *Grants) change(edit func(map[string]bool)) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	sites := g.copyLocked()
	edit(sites)
	if err := Save(g.path, grantsVersion, sites); err != nil {
		return err
	}
	g.sites = sites
	return nil
}

func (g *Grants) copyLocked() map[string]bool {
	sites := map[string]bool{}
	maps.Copy(sites, g.sites)
	return sites
}

package driver

import "context"

// CookieKeeper is a Browser whose cookies Pillion can read and write.
type CookieKeeper interface {
	Cookies(ctx context.Context, in ContextID) ([]Cookie, error)
	// SetCookies leaves out those that the browser refuses. One that has expired deletes its namesake.
	SetCookies(ctx context.Context, in ContextID, cookies []Cookie) error
}

// CookieLender is a Browser that gives out a site's cookies once the person has agreed to that in it.
type CookieLender interface {
	// LendCookies returns those of the sites and their subdomains, and those that are partitioned under them.
	LendCookies(ctx context.Context, sites []string) ([]Cookie, error)
}

// Cookie is a cookie as the protocol writes it, with only what is needed to set it again.
type Cookie struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Domain starts with a dot unless the cookie is for that host alone.
	Domain   string `json:"domain"`
	Path     string `json:"path"`
	Secure   bool   `json:"secure"`
	HTTPOnly bool   `json:"httpOnly"`
	SameSite string `json:"sameSite,omitzero"`
	// Expires is in seconds since 1970, or -1 for the end of the session.
	Expires   float64   `json:"expires"`
	Partition Partition `json:"partitionKey,omitzero"`
}

// Partition says under which site's pages a cookie holds. It is zero for one that holds under all.
type Partition struct {
	TopLevelSite         string `json:"topLevelSite"`
	HasCrossSiteAncestor bool   `json:"hasCrossSiteAncestor"`
}

package signin

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/quote"
)

// Imported names the sign-ins by what an import did with them.
type Imported struct {
	Added     []string  `json:"added"`
	Updated   []string  `json:"updated"`
	Unchanged []string  `json:"unchanged"`
	Skipped   []Skipped `json:"skipped"`
}

// Skipped is a row of which all, or only the TOTP key, was left out.
type Skipped struct {
	Line   int    `json:"line"`
	Title  string `json:"title"`
	Reason string `json:"reason" enum:"misaligned,archived,noPassword,noSite,unusable,duplicate,badTotp"`
}

// Import adds the sign-ins of a password manager's CSV export. One that is saved already for the
// same user and site gets the file's password, so importing twice adds nothing.
func (v *Vault) Import(ctx context.Context, data []byte, ask bool) (report Imported, err error) {
	rows, err := readExport(data)
	if err != nil {
		return report, err
	}
	err = v.change(ctx, func(entries []entry) ([]entry, error) {
		for _, one := range rows {
			var reason string
			if entries, reason = report.take(entries, one, ask); reason != "" {
				report.Skipped = append(report.Skipped, Skipped{
					one.line, quote.Cut(quote.Squeeze(one.cells["title"]), maxName), reason,
				})
			}
		}
		return entries, nil
	})
	return report, err
}

func (report *Imported) take(entries []entry, one row, ask bool) (_ []entry, skipped string) {
	draft := Draft{Sites: sitesIn(one.cells["url"]), Username: one.cells["username"], Password: one.cells["password"], Ask: ask}
	switch {
	case one.misaligned:
		return entries, "misaligned"
	case strings.EqualFold(strings.TrimSpace(one.cells["archived"]), "true"):
		return entries, "archived"
	case draft.Password == "":
		return entries, "noPassword"
	case len(draft.Sites) == 0:
		return entries, "noSite"
	}
	draft.Name = freeName(entries, one.cells["title"], draft.Sites[0])
	e, err := draft.check()
	if err != nil {
		return entries, "unusable"
	}
	if typed := strings.TrimSpace(one.cells["totp"]); typed != "" {
		if e.TOTP, err = parseTOTP(typed); err != nil {
			skipped = "badTotp"
		}
	}
	at := indexOfAccount(entries, e.Username, e.Sites...)
	if at < 0 {
		report.Added = append(report.Added, e.Name)
		return append(entries, e), skipped
	}
	old := &entries[at]
	switch totp := cmp.Or(e.TOTP, old.TOTP); {
	case slices.Contains(slices.Concat(report.Added, report.Updated, report.Unchanged), old.Name):
		return entries, "duplicate"
	case old.Command != "" || old.Password == e.Password && old.TOTP == totp:
		report.Unchanged = append(report.Unchanged, old.Name)
	default:
		old.Password, old.TOTP, report.Updated = e.Password, totp, append(report.Updated, old.Name)
	}
	return entries, skipped
}

// indexOfAccount finds the entry of a user on any of some sites.
func indexOfAccount(entries []entry, username string, sites ...string) int {
	return slices.IndexFunc(entries, func(e entry) bool {
		return e.Username == username &&
			slices.ContainsFunc(sites, func(site string) bool { return slices.Contains(e.Sites, site) })
	})
}

// sitesIn reads a cell's addresses, except those of phone apps. A site that was saved before it
// had HTTPS is upgraded to it.
func sitesIn(cell string) (sites []string) {
	for i, address := range strings.FieldsFunc(cell, func(r rune) bool { return r == ',' || r == '\n' }) {
		// A comma may also occur inside an address, and what follows it there is not a site.
		if i > 0 && !strings.Contains(address, "://") && strings.Contains(cell, "?") {
			continue
		}
		origin, err := policy.SignInOrigin(address)
		if plain := policy.Origin(address); err != nil && strings.Count(plain, ":") == 1 {
			origin, err = policy.SignInOrigin(strings.Replace(plain, "http:", "https:", 1))
		}
		if err == nil {
			sites = append(sites, origin)
		}
	}
	return sites
}

var notInName = regexp.MustCompile(`[^\pL\pN\pM._@+]+`)

// freeName derives an unused name from a title, or else from a site.
func freeName(entries []entry, title, origin string) string {
	tidy := func(text string) string {
		return strings.Trim(quote.Head(notInName.ReplaceAllString(strings.ToLower(text), "-"), maxName-10), "-._@+")
	}
	base := tidy(title)
	if site, err := url.Parse(origin); err == nil && !validName.MatchString(base) {
		base = tidy(strings.TrimPrefix(site.Hostname(), "www."))
	}
	name := base
	for n := 2; indexOf(entries, name) >= 0; n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}

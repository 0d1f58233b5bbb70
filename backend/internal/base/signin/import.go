package signin

import (
	"cmp"
	"context"
	"slices"

	"pillion/backend/internal/base/quote"
)

// Imported names the sign-ins by what an import did with them.
type Imported struct {
	Added     []string `json:"added"`
	Updated   []string `json:"updated"`
	Unchanged []string `json:"unchanged"`
	// Skipped is empty only if every row was taken whole.
	Skipped []Skipped `json:"skipped"`
}

// Skipped is one reason why a row, or a part of it, was left out.
type Skipped struct {
	Line   int    `json:"line"`
	Title  string `json:"title"`
	Reason string `json:"reason" enum:"misaligned,archived,deleted,reference,noPassword,noSite,unusable,duplicate,fromCommand,duplicateSite,unclearSite,secondUser,badTotp"`
}

// Import adds the sign-ins of a password manager's CSV export. One that is saved already for the
// same user and site gets the file's password, so importing twice adds nothing.
func (v *Vault) Import(ctx context.Context, data []byte, ask bool) (report Imported, err error) {
	rows, err := readExport(data)
	if err != nil {
		return report, err
	}
	candidates := make([]*candidate, len(rows))
	for i, one := range rows {
		candidates[i] = candidateOf(one, ask)
	}
	err = v.change(ctx, func(entries []entry) ([]entry, error) {
		m := newMerge(entries, candidates)
		for _, c := range candidates {
			m.take(c)
			for _, reason := range c.reasons {
				title := quote.Cut(quote.Squeeze(c.cells["title"]), maxName)
				m.report.Skipped = append(m.report.Skipped, Skipped{c.line, title, reason})
			}
		}
		report = m.report
		return m.entries, nil
	})
	return report, err
}

type account struct{ username, origin string }

// A merge takes candidates into the saved entries.
type merge struct {
	entries []entry
	names   names
	report  Imported
	// saved is the index of each account's entry from before the import.
	saved map[account]int
	// winners has the row that counts for each account in the file.
	winners map[account]*candidate
	// updatedBy has the row that each saved entry follows, since its sites may be in several.
	updatedBy map[int]*candidate
}

func newMerge(entries []entry, candidates []*candidate) *merge {
	m := &merge{
		entries: entries, names: namesOf(entries), saved: map[account]int{}, winners: winnersOf(candidates),
		updatedBy: map[int]*candidate{},
	}
	for at, e := range slices.Backward(entries) {
		for _, origin := range e.Sites {
			m.saved[account{e.Username, origin}] = at
		}
	}
	return m
}

// winnersOf prefers an https row to an http one, whose password is older; then one with a TOTP key; then the first.
func winnersOf(candidates []*candidate) map[account]*candidate {
	winners, ranks := map[account]*candidate{}, map[account]int{}
	for _, c := range candidates {
		for _, one := range c.sites {
			rank := 1
			if !one.upgraded {
				rank += 2
			}
			if c.entry.TOTP != "" {
				rank++
			}
			if key := (account{c.entry.Username, one.origin}); rank > ranks[key] {
				winners[key], ranks[key] = c, rank
			}
		}
	}
	return winners
}

// covers reports whether an entry has all the secrets of another.
func (e entry) covers(other entry) bool {
	return e.Password == other.Password && (other.TOTP == "" || e.TOTP == other.TOTP)
}

// take saves a row for each of its sites. New sites get a new entry, since a saved one's secrets must not spread to them.
func (m *merge) take(c *candidate) {
	added, seen := c.entry, map[string]bool{}
	var kept, lost bool
	for _, one := range c.sites {
		if seen[one.origin] {
			continue
		}
		seen[one.origin] = true
		key := account{c.entry.Username, one.origin}
		winner := m.winners[key]
		if at, isSaved := m.saved[key]; winner == c && isSaved {
			winner = m.update(at, c)
		} else if winner == c {
			added.Sites = append(added.Sites, one.origin)
		}
		covered := winner.entry.covers(c.entry)
		kept, lost = kept || covered, lost || !covered
	}
	if added.Sites != nil {
		added.Name = m.names.take(c.cells["title"], added.Sites[0])
		m.entries, m.report.Added = append(m.entries, added), append(m.report.Added, added.Name)
	}
	if lost && kept {
		c.report("duplicateSite")
	} else if lost {
		c.reasons = []string{"duplicate"}
	}
}

// update gives a saved entry the secrets of the first row that is for it, and returns that row.
func (m *merge) update(at int, c *candidate) *candidate {
	if earlier := m.updatedBy[at]; earlier != nil {
		return earlier
	}
	m.updatedBy[at] = c
	old := &m.entries[at]
	if !old.covers(c.entry) {
		if old.Command == "" {
			old.Password, old.TOTP = c.entry.Password, cmp.Or(c.entry.TOTP, old.TOTP)
			m.report.Updated = append(m.report.Updated, old.Name)
			return c
		}
		c.report("fromCommand")
	}
	m.report.Unchanged = append(m.report.Unchanged, old.Name)
	return c
}

package signin

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A candidate is the sign-in that a row stands for. It has no sites if nothing of the row can be saved.
type candidate struct {
	row
	// entry lacks its name and sites, which depend on the other rows.
	entry entry
	sites []site
	// reasons say what was left out.
	reasons []string
}

func (c *candidate) report(reason string) {
	if !slices.Contains(c.reasons, reason) {
		c.reasons = append(c.reasons, reason)
	}
}

// fieldReference is KeePass's pointer to another entry, by an id that the export does not have.
var fieldReference = regexp.MustCompile(`(?i)\{REF:[A-Z]@[A-Z]:[^}]+\}`)

func candidateOf(r row, ask bool) *candidate {
	c := &candidate{row: r}
	sites, lostSite := r.sites()
	user, lostUser := r.user()
	var refusal string
	switch {
	case r.misaligned:
		refusal = "misaligned"
	case strings.EqualFold(r.trimmed("archived"), "true") || r.trimmed("archivedDate") != "":
		refusal = "archived"
	case inRecycleBin(r.trimmed("group")):
		refusal = "deleted"
	case slices.ContainsFunc([]string{user, r.cells["password"], r.cells["url"]}, fieldReference.MatchString):
		refusal = "reference"
	case r.cells["password"] == "":
		refusal = "noPassword"
	case len(sites) == 0:
		refusal = "noSite"
	case checkCredentials(user, r.cells["password"]) != nil:
		refusal = "unusable"
	}
	if refusal != "" {
		c.report(refusal)
		return c
	}
	// Bitwarden's reprompt marks a password that the person wants to confirm at each use.
	reprompt, _ := strconv.ParseFloat(r.trimmed("reprompt"), 64)
	c.sites, c.entry = sites, entry{Username: user, Password: r.cells["password"], Ask: ask || reprompt > 0}
	if typed := r.trimmed("totp"); typed != "" {
		var err error
		if c.entry.TOTP, err = parseTOTP(typed); err != nil {
			c.report("badTotp")
		}
	}
	if lostSite {
		c.report("unclearSite")
	}
	if lostUser {
		c.report("secondUser")
	}
	return c
}

// user is the first user name of a row. lost is set if it has another.
func (r row) user() (name string, lost bool) {
	for _, key := range []string{"username", "email", "username2", "username3"} {
		if given := r.trimmed(key); name == "" {
			name = given
		} else if given != "" && given != name {
			lost = true
		}
	}
	return name, lost
}

// recycleBins are the names that KeePassXC gives the group in each of its languages. The export has no other mark.
var recycleBins = []string{
	"Recycle Bin", "Cestino", "Çöp kutusu", "Corbeille", "Coș de gunoi", "Keranjang Sampah", "Koš", "Kôš", "Koš za smeće",
	"Kosz", "Kuka", "Lixeira", "Papelera", "Paperera", "Papierkorb", "Papirkurv", "Papperskorg", "Prügikast", "Prullenbak",
	"Reciclagem", "Roskakori", "Šiukšlinė", "Κάδος Ανακύκλωσης", "Корзина", "Корпа за отпатке", "Кошче", "Смітник",
	"סל־מחזור", "سلة المهملات", "ප්\u200dරතිචක්\u200dරීකරණ බඳුන", "ถังขยะ", "အမှိုက်ပုံး", "휴지통", "ゴミ箱", "回收站", "回收桶",
}

// inRecycleBin takes a group's path, which starts with the root's name.
func inRecycleBin(group string) bool {
	path := strings.Split(group, "/")
	return len(path) > 1 && slices.Contains(recycleBins, path[1])
}

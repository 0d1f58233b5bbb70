package policy

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// Reach says from where a host can be reached.
type Reach int

// The reaches. An address that names no host, such as about:blank, has none.
const (
	NoReach Reach = iota
	Public
	// Private covers link-local addresses too.
	Private
	Loopback
)

var (
	// Carriers and overlay networks, such as Tailscale, use this range.
	sharedRange   = netip.MustParsePrefix("100.64.0.0/10")
	intranetNames = []string{"local", "internal", "intranet", "lan", "home", "corp", "localdomain", "arpa"}
)

// ReachOfIP classifies an IP address.
func ReachOfIP(ip netip.Addr) Reach {
	switch ip = ip.Unmap(); {
	case ip.IsLoopback() || ip.IsUnspecified():
		return Loopback
	case ip.IsPrivate() || ip.IsLinkLocalUnicast() || sharedRange.Contains(ip):
		return Private
	}
	return Public
}

// ReachOf classifies an address by its spelling. It also returns the host's name if only a lookup can tell more.
func ReachOf(address string) (reach Reach, name string) {
	at, ok := originOf(address)
	ending := at.host[strings.LastIndexByte(at.host, '.')+1:]
	switch {
	case !ok:
		return NoReach, ""
	case at.ip.IsValid():
		return ReachOfIP(at.ip), ""
	case at.isLoopback():
		return Loopback, ""
	case ending == at.host || slices.Contains(intranetNames, ending):
		return Private, ""
	}
	return Public, at.host
}

// HostPort names the server of an address, such as "192.168.1.1:80". All spellings of this computer are "localhost".
func HostPort(address string) string {
	at, ok := originOf(address)
	if !ok {
		return ""
	}
	if at.isLoopback() {
		at.host = "localhost"
	}
	return at.host + ":" + strconv.Itoa(at.port)
}

// Party names who is behind an address: the registered domain, so that mail.example.com and example.com are one.
// For an address without one it is the Site.
func Party(address string) string {
	if at, ok := originOf(address); ok && !at.ip.IsValid() {
		if domain, err := publicsuffix.EffectiveTLDPlusOne(at.host); err == nil {
			return domain
		}
	}
	return Site(address)
}

// Carried returns what an address tells its Party: all but its scheme, that name and the port.
func Carried(address string) string {
	at, ok := originOf(address)
	_, rest := splitScheme(address)
	if !ok {
		return rest
	}
	rest = strings.TrimLeft(rest, `/\`)
	end := strings.IndexAny(rest+"/", `/\?#`)
	user := rest[:max(strings.LastIndexByte(rest[:end], '@'), 0)]
	return strings.TrimSpace(user + " " + strings.TrimSuffix(at.host, Party(address)) + " " + rest[end:])
}

// IsSearch reports whether an address is a search with the person's search engine.
func (u URLs) IsSearch(address string) bool {
	start, _, _ := strings.Cut(u.SearchURL, "%s")
	return Origin(start) != "" && strings.HasPrefix(address, start)
}

package policy

import (
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
)

// An origin is the host and port that a browser would connect to. net/url is
// stricter than browsers, and what it rejects they still load.
type origin struct {
	host         string
	ip           netip.Addr
	port         int
	explicitPort bool
}

var (
	schemePrefix = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:`)
	// Browsers ignore these wherever they are in a URL.
	ignored   = strings.NewReplacer("\t", "", "\r", "", "\n", "")
	hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
)

func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r <= ' ' || unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

// splitScheme returns the lower-case scheme, if there is one, and what follows its colon.
func splitScheme(address string) (scheme, rest string) {
	address = ignored.Replace(trim(address))
	prefix := schemePrefix.FindString(address)
	return strings.ToLower(strings.TrimSuffix(prefix, ":")), address[len(prefix):]
}

func originOf(address string) (origin, bool) {
	scheme, rest := splitScheme(address)
	for range 2 { // As deep as browsers nest: view-source:blob:https://…
		if scheme == "blob" || scheme == "filesystem" || scheme == "view-source" {
			scheme, rest = splitScheme(rest)
		}
	}
	var at origin
	switch scheme {
	case "http", "ws":
		at.port = 80
	case "https", "wss":
		at.port = 443
	default:
		return at, false
	}
	rest = strings.TrimLeft(rest, `/\`)
	host := rest[:strings.IndexAny(rest+"/", `/\?#`)]
	host = host[strings.LastIndexByte(host, '@')+1:]
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		if digits := host[colon+1:]; digits != "" {
			port, err := strconv.ParseUint(digits, 10, 16)
			if err != nil {
				return at, false
			}
			at.port, at.explicitPort = int(port), true
		}
		host = host[:colon]
	}
	return at, at.setHost(host)
}

func (o *origin) setHost(host string) bool {
	if inner, bracketed := strings.CutPrefix(host, "["); bracketed {
		ip, err := netip.ParseAddr(strings.TrimSuffix(inner, "]"))
		o.ip, o.host = ip.Unmap(), "["+ip.String()+"]"
		return err == nil
	}
	host, err := url.PathUnescape(host)
	if err != nil {
		return false
	}
	host, _ = hostNames.ToASCII(host) // A name that breaks a rule is still mapped, and browsers may load it.
	o.host = strings.TrimSuffix(host, ".")
	if o.ip = parseIPv4(o.host); o.ip.IsValid() {
		o.host = o.ip.String()
	}
	return o.host != "" && !strings.ContainsAny(o.host, ` :<>^|"`)
}

// parseIPv4 reads every form that browsers do, such as 127.1, 0x7f.0.0.1 and 2130706433.
func parseIPv4(host string) netip.Addr {
	parts := strings.Split(host, ".")
	if len(parts) > 4 {
		return netip.Addr{}
	}
	var sum uint64
	for i, part := range parts {
		base, bits, shift := 10, 8, 24-8*i
		if digits, hex := strings.CutPrefix(part, "0x"); hex {
			base, part = 16, "0"+digits
		} else if strings.HasPrefix(part, "0") {
			base = 8
		}
		if i == len(parts)-1 {
			bits, shift = 32-8*i, 0
		}
		number, err := strconv.ParseUint(part, base, bits)
		if err != nil {
			return netip.Addr{}
		}
		sum |= number << shift
	}
	return netip.AddrFrom4([4]byte{byte(sum >> 24), byte(sum >> 16), byte(sum >> 8), byte(sum)})
}

func (o origin) isLoopback() bool {
	return o.ip.IsLoopback() || o.ip.IsUnspecified() || o.host == "localhost" || strings.HasSuffix(o.host, ".localhost")
}

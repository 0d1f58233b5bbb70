package chromium

import (
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/emulation"
)

// A headless browser calls itself HeadlessChrome. Only the --user-agent flag changes
// that everywhere, service workers included, but the flag also blanks the detailed client
// hints. So Pillion passes the flag, and gives each target the hints that the same browser
// sends from a window.

// A build is a browser's make and version, as its executable reports them.
type build struct {
	// brand is empty for plain Chromium.
	brand   string
	version string
}

const (
	edgeBrand  = "Microsoft Edge"
	braveBrand = "Brave"
)

var versionLine = regexp.MustCompile(
	`(?m)^(Chromium|Google Chrome for Testing|Google Chrome|Microsoft Edge|Brave)[A-Za-z ]* (\d+\.\d+\.\d+\.\d+)`)

// parseBuild reads a line such as "Google Chrome 140.0.7339.80". It returns nil for other makes.
func parseBuild(text string) *build {
	match := versionLine.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	b := &build{brand: match[1], version: match[2]}
	switch b.brand {
	case "Chromium", "Google Chrome for Testing":
		b.brand = ""
	case braveBrand:
		b.version = b.reducedVersion() // Brave reports only this to sites.
	}
	return b
}

func (b *build) major() string { return b.version[:strings.IndexByte(b.version, '.')] }

func (b *build) reducedVersion() string { return b.major() + ".0.0.0" }

// userAgent is the browser's own, in which all but the major version is frozen.
func (b *build) userAgent() string {
	agent := "Mozilla/5.0 (" + thisSystem.frozen + ") AppleWebKit/537.36 (KHTML, like Gecko) Chrome/" +
		b.reducedVersion() + " Safari/537.36"
	if b.brand == edgeBrand {
		agent += " Edg/" + b.reducedVersion()
	}
	return agent
}

// A system is how browsers name an operating system.
type system struct{ platform, frozen string }

var thisSystem = func() system {
	switch runtime.GOOS {
	case "windows":
		return system{"Windows", "Windows NT 10.0; Win64; x64"}
	case "darwin":
		return system{"macOS", "Macintosh; Intel Mac OS X 10_15_7"}
	default:
		return system{"Linux", "X11; Linux x86_64"}
	}
}()

func systemHints() *emulation.UserAgentMetadata {
	hints := &emulation.UserAgentMetadata{
		Platform:        thisSystem.platform,
		PlatformVersion: platformVersion(),
		Architecture:    "x86",
		Bitness:         strconv.Itoa(strconv.IntSize),
		FormFactors:     []string{"Desktop"},
	}
	if strings.HasPrefix(runtime.GOARCH, "arm") {
		hints.Architecture = "arm"
	}
	return hints
}

func (b *build) clientHints() *emulation.UserAgentMetadata {
	hints := systemHints()
	hints.FullVersionList = b.brands()
	for _, full := range hints.FullVersionList {
		major, _, _ := strings.Cut(full.Version, ".")
		hints.Brands = append(hints.Brands, &emulation.UserAgentBrandVersion{Brand: full.Brand, Version: major})
	}
	return hints
}

// brands follows the client hints standard: the major version picks a nonsense brand and the order of the list.
func (b *build) brands() []*emulation.UserAgentBrandVersion {
	const marks = " (:-./);=?_"
	seed, _ := strconv.Atoi(b.major())
	list := []*emulation.UserAgentBrandVersion{
		{Brand: "Not" + string(marks[seed%len(marks)]) + "A" + string(marks[(seed+1)%len(marks)]) + "Brand",
			Version: []string{"8", "99", "24"}[seed%3] + ".0.0.0"},
		{Brand: "Chromium", Version: b.version},
	}
	orders := [][]int{{0, 1}, {1, 0}}
	if b.brand != "" {
		list = append(list, &emulation.UserAgentBrandVersion{Brand: b.brand, Version: b.version})
		orders = [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}
	}
	if b.brand == edgeBrand {
		list[1].Version = b.reducedVersion() // Edge does not tell which Chromium build it contains.
	}
	ordered := make([]*emulation.UserAgentBrandVersion, len(list))
	for i, place := range orders[seed%len(orders)] {
		ordered[place] = list[i]
	}
	return ordered
}

// userAgentOverride is Emulation.setUserAgentOverride with the full version, which the generated type lacks.
type userAgentOverride struct {
	UserAgent string        `json:"userAgent"`
	Metadata  *hintsAndFull `json:"userAgentMetadata,omitzero"`
	Languages string        `json:"acceptLanguage,omitzero"`
}

type hintsAndFull struct {
	*emulation.UserAgentMetadata
	FullVersion string `json:"fullVersion,omitempty"`
}

// overrideFor returns the override that each target needs to not look headless, or nil. agent is the running browser's
// user agent.
func overrideFor(b *build, agent string) *userAgentOverride {
	if b == nil && strings.Contains(agent, "HeadlessChrome") {
		// Without a build there was no flag, and the browser's own brands stay.
		return &userAgentOverride{
			UserAgent: strings.Replace(agent, "HeadlessChrome", "Chrome", 1),
			Metadata:  &hintsAndFull{UserAgentMetadata: systemHints()},
		}
	}
	if b == nil || agent != b.userAgent() { // The person's own --user-agent wins.
		return nil
	}
	return &userAgentOverride{UserAgent: agent, Metadata: &hintsAndFull{b.clientHints(), b.version}}
}

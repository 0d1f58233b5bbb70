package settings

import (
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"pillion/backend/internal/base/phrase"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/language"
)

// A rule says what one key allows. A nil check accepts every value of the key's type.
type rule struct {
	allowed string
	check   func(Settings) bool
}

var onOrOff = rule{allowed: "true or false"}

var rules = map[string]rule{
	"executablePath": {allowed: `the path of a Chromium-based browser, or "" to find one`},
	"mode":           {`"headless" or "window"`, func(s Settings) bool { return s.Mode == ModeHeadless || s.Mode == ModeWindow }},
	"searchUrl": {"an http or https address with %s where the search words go", func(s Settings) bool {
		return strings.Contains(s.SearchURL, "%s") && isURL(strings.ReplaceAll(s.SearchURL, "%s", "x"), "http", "https")
	}},
	"proxy": {`"" or an address such as http://host:8080, https://host:8443 or socks5://host:1080, ` +
		`without a user name or password`, func(s Settings) bool {
		return s.Proxy == "" || isURL(s.Proxy, "http", "https", "socks5") && !strings.Contains(s.Proxy, "@") &&
			strings.Count(s.Proxy, "/") == 2
	}},
	"idleMinutes": {
		"a number of minutes up to 525600, or 0 for never",
		func(s Settings) bool { return s.IdleMinutes >= 0 && s.IdleMinutes <= 525600 },
	},
	"quality":     {"a whole number from 1 to 100", func(s Settings) bool { return s.Quality >= 1 && s.Quality <= 100 }},
	"maxFps":      {"a whole number from 1 to 120", func(s Settings) bool { return s.MaxFPS >= 1 && s.MaxFPS <= 120 }},
	"restoreTabs": onOrOff,
	"downloadDir": {
		`the full path of a folder, or "" for Pillion's own`,
		func(s Settings) bool { return s.DownloadDir == "" || filepath.IsAbs(s.DownloadDir) },
	},
	"lang": {
		`a language tag such as "en-US" or "zh-CN", or "" for the system's`,
		func(s Settings) bool { return s.Lang == "" || isLanguage(s.Lang) },
	},
	"allowEval":     onOrOff,
	"mobile":        onOrOff,
	"allowFileUrls": onOrOff,
	"uploadDirs":    {"a list of full paths of folders", func(s Settings) bool { return all(s.UploadDirs, filepath.IsAbs) }},
	"approval": {`"host", "ask" or "readonly"`, func(s Settings) bool {
		return slices.Contains([]string{ApprovalHost, ApprovalAsk, ApprovalReadOnly}, s.Approval)
	}},
	"guard":          onOrOff,
	"showOnActivity": onOrOff,
	"port": {
		"a whole number from 1 to 65535, or 0 to choose a free port",
		func(s Settings) bool { return s.Port >= 0 && s.Port <= 65535 },
	},
	"chromiumArgs": {`a list of flags such as ["--disable-gpu"], ` +
		`other than --user-data-dir and --remote-debugging-…, which Pillion sets`, func(s Settings) bool {
		return all(s.ChromiumArgs, func(arg string) bool { return strings.HasPrefix(arg, "-") && !reservedFlag.MatchString(arg) })
	}},
	"closeTabsAtTurnEnd": onOrOff,
	"defaultBrowser":     {allowed: `a browser id, or "" for Pillion's own`},
	"launcher": {
		allowed: `a command as a list of words, such as ["proot-distro", "login", "debian", "--", "chromium"]`,
	},
	"remoteBrowsers": {`a list such as [{"id": "grid", "url": ` +
		`"ws://host:9222"}], with ws, wss, http or https addresses and distinct ids of letters, digits, ` +
		`- and _ other than "pillion", "user" and the profiles`, func(s Settings) bool {
		taken := map[string]bool{"pillion": true, "user": true}
		return s.profilesAreDistinct() && all(s.RemoteBrowsers, func(remote RemoteBrowser) bool {
			free := !taken[remote.ID]
			taken[remote.ID] = true
			return free && browserID.MatchString(remote.ID) && isURL(remote.URL, "ws", "wss", "http", "https")
		})
	}},
	"profiles": {`a list of distinct names such as ["work", "home"], of letters, digits, - and _, ` +
		`other than "pillion", "user" and the ids of remoteBrowsers`, func(s Settings) bool {
		return s.profilesAreDistinct() && all(s.Profiles, isProfileName)
	}},
	"agentClipboard": onOrOff,
	"startAtLogin":   onOrOff,
	"sharing":        onOrOff,
	"sharingAddress": {`an address and port of this computer, such as "192.168.1.20:17430"`, func(s Settings) bool {
		_, port, err := net.SplitHostPort(s.SharingAddress)
		return s.SharingAddress == "" || err == nil && portNumber.MatchString(port)
	}},
	"sharingHosts": {`a list of host names such as ["pillion.example.com"]`, func(s Settings) bool {
		return all(s.SharingHosts, func(host string) bool {
			return !strings.ContainsAny(host, "/@") && isURL("https://"+host, "https")
		})
	}},
}

var (
	reservedFlag = regexp.MustCompile(`^--?(user-data-dir|remote-debugging-)`)
	browserID    = regexp.MustCompile(`^[\w-]{1,40}$`)
	profileName  = regexp.MustCompile(`^[\pL\pN\pM_-]+$`)
	portNumber   = regexp.MustCompile(`^\d{1,5}$`)
)

// browserIDs lists the browsers that the settings add.
func (s Settings) browserIDs() []string {
	ids := slices.Clone(s.Profiles)
	for _, remote := range s.RemoteBrowsers {
		ids = append(ids, remote.ID)
	}
	return ids
}

// profilesAreDistinct ignores case, as agents and some file systems do.
func (s Settings) profilesAreDistinct() bool {
	ids := append(s.browserIDs(), "pillion", "user")
	for i, name := range s.Profiles {
		if slices.ContainsFunc(ids[i+1:], func(id string) bool { return strings.EqualFold(id, name) }) {
			return false
		}
	}
	return true
}

// assign gives key the JSON value, or its default for null. A refused value leaves s as it was.
func (s *Settings) assign(key string, value jsontext.Value) error {
	rule, known := rules[key]
	if !known {
		return phrase.New("There is no setting named “{key}”.", key).For(fmt.Errorf("there is no setting named %q", key))
	}
	value = asMeant(value, Defaults().values()[key])
	next := s.clone()
	object, err := json.Marshal(map[string]jsontext.Value{key: value})
	if err == nil {
		err = json.Unmarshal(object, &next, json.MatchCaseInsensitiveNames(true))
	}
	next.tidy()
	if err != nil || rule.check != nil && !rule.check(next) {
		return phrase.New("“{setting}” cannot take that value. {allowed}",
			key, rule.allowed).For(fmt.Errorf("%s must be %s", key, rule.allowed))
	}
	*s = next
	return nil
}

// asMeant reads null as the default, and normalizes a quoted number or boolean, or 70.0, to the plain value.
func asMeant(value, usual jsontext.Value) jsontext.Value {
	if value.Kind() == 'n' {
		return usual
	}
	if usual.Kind() == '"' || usual.Kind() == '[' {
		return value
	}
	plain := jsontext.Value(strings.ToLower(strings.Trim(string(value), `"`)))
	if plain.Canonicalize() != nil || plain.Kind() == 'n' {
		return value
	}
	return plain
}

// values returns each key's JSON.
func (s Settings) values() map[string]jsontext.Value {
	var values map[string]jsontext.Value
	object, _ := json.Marshal(s, jsontext.AllowInvalidUTF8(true))
	_ = json.Unmarshal(object, &values)
	return values
}

func isURL(text string, schemes ...string) bool {
	parsed, err := url.Parse(text)
	return err == nil && parsed.Hostname() != "" && slices.Contains(schemes, parsed.Scheme)
}

func isLanguage(tag string) bool {
	_, err := language.Parse(tag)
	return err == nil
}

func all[T any](list []T, met func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !met(item) })
}

// A count in the pattern would copy its classes forty times, at every start.
func isProfileName(name string) bool {
	return profileName.MatchString(name) && utf8.RuneCountInString(name) <= 40
}

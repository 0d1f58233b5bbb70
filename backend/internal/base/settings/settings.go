package settings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"
)

// The values of Settings.Mode.
const (
	ModeHeadless = "headless"
	ModeWindow   = "window"
)

// The values of Settings.Approval.
const (
	ApprovalHost     = "host"
	ApprovalAsk      = "ask"
	ApprovalReadOnly = "readonly"
)

// Settings are the keys of settings.json, described in docs/settings.md.
type Settings struct {
	ExecutablePath     string          `json:"executablePath"`
	Mode               string          `json:"mode"`
	SearchURL          string          `json:"searchUrl"`
	Proxy              string          `json:"proxy"`
	IdleMinutes        float64         `json:"idleMinutes"`
	Quality            int             `json:"quality"`
	MaxFPS             int             `json:"maxFps"`
	RestoreTabs        bool            `json:"restoreTabs"`
	DownloadDir        string          `json:"downloadDir"`
	Lang               string          `json:"lang"`
	AllowEval          bool            `json:"allowEval"`
	Mobile             bool            `json:"mobile"`
	AllowFileURLs      bool            `json:"allowFileUrls"`
	UploadDirs         []string        `json:"uploadDirs"`
	Approval           string          `json:"approval"`
	Guard              bool            `json:"guard"`
	ShowOnActivity     bool            `json:"showOnActivity"`
	Port               int             `json:"port"`
	ChromiumArgs       []string        `json:"chromiumArgs"`
	CloseTabsAtTurnEnd bool            `json:"closeTabsAtTurnEnd"`
	DefaultBrowser     string          `json:"defaultBrowser"`
	Launcher           []string        `json:"launcher"`
	RemoteBrowsers     []RemoteBrowser `json:"remoteBrowsers"`
	Profiles           []string        `json:"profiles"`
	AgentClipboard     bool            `json:"agentClipboard"`
	StartAtLogin       bool            `json:"startAtLogin"`
	Sharing            bool            `json:"sharing"`
	SharingAddress     string          `json:"sharingAddress"`
	SharingHosts       []string        `json:"sharingHosts"`
}

// RemoteBrowser is a CDP endpoint that agents reach as the browser ID.
type RemoteBrowser struct {
	ID  string `json:"id"`
	URL string `json:"url"`
}

// Defaults are the settings of a new home.
func Defaults() Settings {
	return Settings{
		Mode:           ModeHeadless,
		SearchURL:      "https://www.bing.com/search?q=%s",
		IdleMinutes:    15,
		Quality:        70,
		MaxFPS:         30,
		RestoreTabs:    true,
		AllowEval:      true,
		Mobile:         true,
		Approval:       ApprovalHost,
		Guard:          true,
		ShowOnActivity: true,
	}.clone()
}

// IdleTimeout is IdleMinutes as a duration; zero means never.
func (s Settings) IdleTimeout() time.Duration {
	return time.Duration(s.IdleMinutes * float64(time.Minute))
}

// clone shares no list with s. Its lists are never nil, so every JSON encoder writes [].
func (s Settings) clone() Settings {
	for _, list := range []*[]string{&s.UploadDirs, &s.ChromiumArgs, &s.Launcher, &s.SharingHosts, &s.Profiles} {
		*list = append([]string{}, *list...)
	}
	s.RemoteBrowsers = append([]RemoteBrowser{}, s.RemoteBrowsers...)
	return s
}

// tidy turns values as people type and paste them into the form that the rest of Pillion expects.
func (s *Settings) tidy() {
	for _, text := range []*string{&s.SearchURL, &s.Proxy, &s.Lang, &s.DefaultBrowser, &s.SharingAddress} {
		*text = strings.TrimSpace(*text)
	}
	s.Mode, s.Approval = fold(s.Mode), fold(s.Approval)
	s.ExecutablePath, s.DownloadDir = tidyPath(s.ExecutablePath), tidyPath(s.DownloadDir)
	s.UploadDirs, s.Launcher = tidyList(s.UploadDirs, tidyPath), tidyList(s.Launcher, tidyPath)
	s.ChromiumArgs, s.SharingHosts = tidyList(s.ChromiumArgs, strings.TrimSpace), tidyList(s.SharingHosts, strings.TrimSpace)
	s.Profiles = tidyList(s.Profiles, strings.TrimSpace)
	for i, remote := range s.RemoteBrowsers {
		s.RemoteBrowsers[i] = RemoteBrowser{strings.TrimSpace(remote.ID), strings.TrimSpace(remote.URL)}
	}
	if s.Proxy != "" && !strings.Contains(s.Proxy, "://") {
		s.Proxy = "http://" + s.Proxy
	}
	s.Proxy = strings.TrimSuffix(s.Proxy, "/")
	if strings.EqualFold(s.Lang, "system") {
		s.Lang = ""
	} else if tag, err := language.Parse(s.Lang); err == nil {
		s.Lang = tag.String()
	}
}

func tidyList(list []string, tidy func(string) string) []string {
	for i := range list {
		list[i] = tidy(list[i])
	}
	return slices.DeleteFunc(list, func(item string) bool { return item == "" })
}

// tidyPath drops the quotes that "Copy as path" adds, and expands a leading ~.
func tidyPath(path string) string {
	path = strings.TrimSpace(path)
	if len(path) > 1 && path[0] == '"' && path[len(path)-1] == '"' {
		path = path[1 : len(path)-1]
	}
	if rest, found := strings.CutPrefix(path, "~"); found && (rest == "" || os.IsPathSeparator(rest[0])) {
		if user, err := os.UserHomeDir(); err == nil {
			return filepath.Join(user, rest)
		}
	}
	return path
}

package settings

import (
	"bytes"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pillion/backend/internal/base/phrase"
)

// launchKeys are the settings that the browser reads only when it starts.
var launchKeys = []string{"mode", "lang", "executablePath", "proxy", "chromiumArgs", "launcher"}

// LaunchChanges lists the keys that differ in next and that the browser reads only when it starts.
func (s Settings) LaunchChanges(next Settings) []string {
	before, after := s.values(), next.values()
	return slices.DeleteFunc(slices.Clone(launchKeys), func(key string) bool { return bytes.Equal(before[key], after[key]) })
}

// checkUsable refuses a well-formed value that cannot work. A stored file is not checked this way, because a missing
// disk or a busy port must not stop Pillion from reading the rest.
func (s Settings) checkUsable(key string, ownPorts []int) error {
	switch {
	case key == "downloadDir" && s.DownloadDir != "":
		return checkFolder(s.DownloadDir)
	case key == "proxy" && s.Proxy != "":
		proxy, _ := url.Parse(s.Proxy) // Its rule has parsed it.
		if isNumber(proxy.Hostname()) || slices.Contains([]string{"http", "https", "socks5"}, proxy.Hostname()) {
			return phrase.New("That proxy has no host. Write it like socks5://127.0.0.1:1080.")
		}
		return checkPortOf(proxy.Port(), 1)
	case key == "sharingAddress":
		_, port, _ := net.SplitHostPort(s.SharingAddress)
		return checkPortOf(port, 0)
	case key == "port" && s.Port != 0 && !slices.Contains(ownPorts, s.Port):
		listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(s.Port))
		if err != nil {
			return phrase.New("Port {port} is in use or reserved. Choose another, or 0 for any free one.", s.Port)
		}
		return listener.Close()
	}
	return nil
}

func isNumber(text string) bool { return strings.Trim(text, "0123456789") == "" }

func checkPortOf(port string, lowest uint64) error {
	if number, err := strconv.ParseUint(port, 10, 16); port != "" && (err != nil || number < lowest) {
		return phrase.New("There is no port {port}. Ports go from 1 to 65535.", port)
	}
	return nil
}

// checkFolder accepts a folder that does not exist yet, unless a file is in its way.
func checkFolder(path string) error {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return phrase.New("{path} is a file. Choose a folder.", path)
		}
	}
	return nil
}

// dropRemovedDefault makes Pillion's own browser the default, if that was a remote one or a profile which is no longer listed.
func (s *Settings) dropRemovedDefault(before []string) {
	isDefault := func(id string) bool { return strings.EqualFold(id, s.DefaultBrowser) }
	if slices.ContainsFunc(before, isDefault) && !slices.ContainsFunc(s.browserIDs(), isDefault) {
		s.DefaultBrowser = ""
	}
}

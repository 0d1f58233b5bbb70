package settings

import (
	"bytes"
	"cmp"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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
		return checkDownloads(s.DownloadDir)
	case key == "uploadDirs":
		return checkEach(s.UploadDirs, checkFolder)
	case key == "executablePath" && s.ExecutablePath != "":
		return checkProgram(s.ExecutablePath)
	case key == "launcher" && len(s.Launcher) > 0:
		return checkProgram(s.Launcher[0])
	case key == "sharingHosts":
		return checkEach(s.SharingHosts, func(host string) error { return checkHostOf("https://" + host) })
	case key == "remoteBrowsers":
		return checkEach(s.RemoteBrowsers, func(remote RemoteBrowser) error { return checkHostOf(remote.URL) })
	case key == "searchUrl":
		return checkHostOf(strings.ReplaceAll(s.SearchURL, "%s", "x"))
	case key == "proxy" && s.Proxy != "":
		proxy, _ := url.Parse(s.Proxy) // Its rule has parsed it.
		if isNumber(proxy.Hostname()) || slices.Contains([]string{"http", "https", "socks5"}, proxy.Hostname()) {
			return phrase.New("That proxy has no host. Write it like socks5://127.0.0.1:1080.")
		}
		return checkHostOf(s.Proxy)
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

func checkEach[T any](list []T, check func(T) error) (err error) {
	for _, item := range list {
		err = cmp.Or(err, check(item))
	}
	return err
}

var hostName = regexp.MustCompile(`^([\pL\pN\pM_-]+\.)*[\pL\pN\pM_-]+\.?$`)

// IsHost reports whether a server can have this name or IP address. Parsers of addresses let much else through.
func IsHost(host string) bool {
	_, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return err == nil || hostName.MatchString(host)
}

func checkHostOf(address string) error {
	parsed, _ := url.Parse(address) // Its rule has parsed it.
	if !IsHost(parsed.Hostname()) {
		return phrase.New("“{host}” is not the name of a server. Write it like example.com.", parsed.Hostname())
	}
	return checkPortOf(parsed.Port(), 1)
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

// checkDownloads makes the folder, since only trying tells whether that is possible.
func checkDownloads(folder string) error {
	if err := checkFolder(folder); err != nil {
		return err
	}
	if err := ProbeFolder(folder, 0); err != nil {
		return phrase.New("Pillion cannot make {path} or write to it. Choose another folder.", folder).For(err)
	}
	return nil
}

// ProbeFolder makes a folder, and tries to write a file of that size in it.
func ProbeFolder(folder string, size int) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(folder, "probe")
	if err != nil {
		return err
	}
	_, err = file.Write(make([]byte, size))
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

func checkProgram(path string) error {
	if _, err := exec.LookPath(InsideBundle(path)); err != nil {
		return phrase.New("There is no program at {path}. Correct the path, or leave it empty.", path)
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

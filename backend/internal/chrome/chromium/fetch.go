package chromium

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"pillion/backend/internal/base/settings"
)

// A download that sends nothing for this long has failed.
const stallTimeout = 30 * time.Second

var versionNumber = regexp.MustCompile(`^\d+(\.\d+){3}$`)

// An installation fetches one build of Chrome for Testing into a staging folder.
type installation struct {
	platform platform
	staging  string
	progress Progress
	client   *http.Client
}

func (i *installation) useProxy(home settings.Home) error {
	store, err := settings.Open(home)
	if err != nil {
		return err
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment}
	if proxy, _ := url.Parse(store.Get().Proxy); proxy.Host != "" {
		transport.Proxy = http.ProxyURL(proxy)
	}
	i.client = &http.Client{Transport: transport}
	return nil
}

// fetch downloads and unpacks the browser into a folder below staging.
func (i *installation) fetch(ctx context.Context, source mirror) (string, error) {
	address, err := i.archiveURL(ctx, source)
	if err != nil {
		return "", err
	}
	unpacked := filepath.Join(i.staging, "new")
	if err := errors.Join(os.RemoveAll(i.staging), os.MkdirAll(unpacked, 0o755)); err != nil {
		return "", err
	}
	archive, err := os.Create(filepath.Join(i.staging, "browser.zip"))
	if err != nil {
		return "", err
	}
	if err := errors.Join(i.get(ctx, address, archive, i.progress), archive.Close()); err != nil {
		return "", err
	}
	if err := unzip(archive.Name(), unpacked); err != nil {
		return "", err
	}
	if _, err := exec.LookPath(i.platform.programIn(unpacked)); err != nil {
		return "", errors.New("the archive holds no browser")
	}
	return unpacked, nil
}

func (i *installation) archiveURL(ctx context.Context, source mirror) (string, error) {
	var text strings.Builder
	if err := i.get(ctx, source.index, &text, func(int64, int64) {}); err != nil {
		return "", err
	}
	var index struct {
		Channels map[string]struct {
			Version   string
			Downloads map[string][]struct{ Platform, URL string }
		}
	}
	if err := json.Unmarshal([]byte(text.String()), &index); err != nil {
		return "", fmt.Errorf("the index is unreadable: %w", err)
	}
	stable := index.Channels["Stable"]
	if source.files != "" && versionNumber.MatchString(stable.Version) {
		return url.JoinPath(source.files, stable.Version, i.platform.name, "chrome-"+i.platform.name+".zip")
	}
	for _, download := range stable.Downloads["chrome"] {
		if source.files == "" && download.Platform == i.platform.name {
			return download.URL, nil
		}
	}
	return "", fmt.Errorf("the index lists no stable build for %s", i.platform.name)
}

func (i *installation) get(ctx context.Context, address string, into io.Writer, progress Progress) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := time.AfterFunc(stallTimeout, func() { cancel(fmt.Errorf("nothing arrived for %v", stallTimeout)) })
	defer stalled.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := i.client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	var received int64
	_, err = io.Copy(io.MultiWriter(into, onWrite(func(count int) {
		stalled.Reset(stallTimeout)
		received += int64(count)
		progress(received, max(response.ContentLength, 0))
	})), response.Body)
	return err
}

type onWrite func(count int)

func (f onWrite) Write(chunk []byte) (int, error) {
	f(len(chunk))
	return len(chunk), nil
}

package chromium

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
)

// Services such as Browserless start a browser while the connection is being opened.
const dialTimeout = 30 * time.Second

// Remote is a browser that something else started, reached at a CDP endpoint.
type Remote struct{ setting settings.RemoteBrowser }

// NewRemote returns the Source for one entry of the remoteBrowsers setting.
func NewRemote(setting settings.RemoteBrowser) *Remote { return &Remote{setting} }

// ID implements driver.Source.
func (r *Remote) ID() string { return r.setting.ID }

// Name implements driver.Source.
func (r *Remote) Name() string { return r.setting.ID }

// Kind implements driver.Source.
func (*Remote) Kind() driver.Kind { return driver.Remote }

// Connect reaches the browser and reports its tabs. Closing the connection leaves the browser running.
func (r *Remote) Connect(ctx context.Context, events driver.Events) (driver.Browser, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	endpoint, err := url.Parse(r.setting.URL)
	if err != nil {
		return nil, r.unreachable(err)
	}
	transport, err := dial(ctx, *endpoint)
	if err != nil {
		return nil, r.unreachable(err)
	}
	b := newBrowser(cdp.Connect(transport), events)
	b.traits.Scale = 1
	b.downloads.nearby = endpoint.Hostname() == "localhost" || net.ParseIP(endpoint.Hostname()).IsLoopback()
	if err := b.open(ctx); err != nil {
		b.root.End(err)
		return nil, r.unreachable(err)
	}
	return b, nil
}

func (r *Remote) unreachable(err error) error {
	if errors.Is(err, ErrUnfit) {
		return err
	}
	// An endpoint's path and query often contain its key.
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	return phrase.New("{name} cannot be reached ({cause}). Check that it is running, and its address in “{setting}”.",
		r.setting.ID, err, "remoteBrowsers").For(
		fault.New(fault.BrowserUnavailable,
			"Cannot reach the remote browser %q (%w). "+
				"Check that it is running, and its address in the remoteBrowsers setting.", r.setting.ID, err))
}

func dial(ctx context.Context, endpoint url.URL) (cdp.Transport, error) {
	if strings.HasPrefix(endpoint.Scheme, "ws") {
		transport, err := cdp.Dial(ctx, endpoint)
		// Chromium's own port has no WebSocket at its root, but reports the path of one.
		if err == nil || strings.Trim(endpoint.Path, "/") != "" {
			return transport, err
		}
		endpoint.Scheme = strings.Replace(endpoint.Scheme, "ws", "http", 1)
		if found, lookErr := discover(ctx, endpoint); lookErr == nil {
			return cdp.Dial(ctx, found)
		}
		return nil, err
	}
	found, err := discover(ctx, endpoint)
	if err != nil {
		return nil, err
	}
	return cdp.Dial(ctx, found)
}

// discover asks a debugging port for its socket, whose path changes each time the browser starts.
func discover(ctx context.Context, base url.URL) (url.URL, error) {
	base.Path = strings.TrimSuffix(base.Path, "/json/version")
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base.JoinPath("json", "version").String(), nil)
	if err != nil {
		return base, err
	}
	// Like the socket, this goes straight to the endpoint and not through a proxy.
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Do(request)
	if err != nil {
		return base, err
	}
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	if cdp.Decode(body, &version) != nil || version.Socket == "" {
		return base, fmt.Errorf("/json/version answered %s with %.120q, not a WebSocket address", response.Status, body)
	}
	socket, err := url.Parse(version.Socket)
	if err != nil {
		return base, err
	}
	// A browser in a container reports its internal host name, so only the path is used.
	base.Scheme, base.Path = strings.Replace(base.Scheme, "http", "ws", 1), socket.Path
	return base, nil
}

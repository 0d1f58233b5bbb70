package page

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/formats/stack"
	"pillion/backend/internal/tab/traffic"
)

const maxSourceFile = 64 << 20

// SourceMaps maps the current page's stacks to their source, for as long as ctx lasts. The page chooses the URLs, so
// none is fetched unless allowed returns nil for it.
func (p *Page) SourceMaps(ctx context.Context, allowed func(address string) error) *stack.Maps {
	return stack.NewMaps(&sources{ctx: ctx, page: p, allowed: allowed, ran: map[string][]byte{}})
}

type sources struct {
	ctx     context.Context
	page    *Page
	allowed func(string) error
	// ran contains the scripts that the browser still had from loading them.
	ran map[string][]byte
}

func (s *sources) Script(address string) (text []byte, header string) {
	requests, _ := s.page.Requests().After(0)
	for _, request := range slices.Backward(requests) {
		if request.URL != address {
			continue
		}
		if request.Type != network.ResourceTypeScript {
			return nil, "" // Asking for a document again might repeat an action.
		}
		if body, err := request.Body(s.ctx); err == nil && len(body) > 0 {
			s.ran[address] = body
			return body, mapHeader(request.ResponseHeaders)
		}
		break
	}
	if slices.ContainsFunc(s.page.Documents(), func(d *Document) bool { return strings.HasPrefix(d.URL+"#", address+"#") }) {
		return nil, ""
	}
	// The log lacks workers' scripts, and those that loaded before Pillion attached.
	text, headers := s.load(address, s.page.State().URL)
	return text, mapHeader(headers)
}

func (s *sources) Scripts() (texts [][]byte) {
	requests, _ := s.page.Requests().After(0)
	visit := s.page.Requests().Visit()
	for _, request := range requests {
		if request.Type == network.ResourceTypeScript && request.Visit.Loader == visit.Loader {
			text, _ := s.Script(request.URL)
			texts = append(texts, text)
		}
	}
	return texts
}

func (s *sources) Map(address, script string) []byte {
	data, _ := s.load(address, script)
	if ran := s.ran[script]; ran != nil && data != nil {
		// If the script has been rebuilt since, its map would give the wrong lines.
		if now, _ := s.load(script, script); now != nil && !bytes.Equal(now, ran) {
			return nil
		}
	}
	return data
}

func mapHeader(headers network.Headers) string {
	return cmp.Or(traffic.Header(headers, "SourceMap"), traffic.Header(headers, "X-SourceMap"))
}

// load fetches a file as DevTools does, unseen by the page. Cookies go only to the origin that named it.
func (s *sources) load(address, namedBy string) ([]byte, network.Headers) {
	top := s.page.Top()
	if OriginOf(address) == "" || s.allowed(address) != nil || top == nil {
		return nil, nil
	}
	session := s.page.session
	loaded, err := cdp.Call(s.ctx, session, network.LoadNetworkResource, network.LoadNetworkResourceParams{
		FrameID: top.Frame.ID, URL: address,
		Options: &network.LoadNetworkResourceOptions{
			DisableCache: true, IncludeCredentials: OriginOf(address) == OriginOf(namedBy),
		},
	})
	if err != nil || loaded.Resource == nil || !loaded.Resource.Success {
		return nil, nil
	}
	data, err := cdp.ReadStream(s.ctx, session, loaded.Resource.Stream, maxSourceFile)
	if err != nil {
		return nil, nil
	}
	return data, loaded.Resource.Headers
}

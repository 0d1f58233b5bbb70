package input

import (
	"cmp"
	"context"
	"encoding/base64"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"

	cdpio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
)

const (
	maxIcon  = 256 << 10
	maxImage = 32 << 20
)

// Image is a picture from a page.
type Image struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Data []byte `json:"data"`
}

// Icon loads a document's icon.
func Icon(ctx context.Context, document *page.Document) (Image, error) {
	address, err := document.Overlay().IconAddress(ctx)
	if err != nil {
		return Image{}, err
	}
	return loadImage(ctx, document, address, maxIcon)
}

// MenuImage loads the picture that the context menu was opened on.
func (t *Target) MenuImage(ctx context.Context) (Image, error) {
	document, err := t.popupDocument()
	if err != nil {
		return Image{}, err
	}
	address, err := document.Overlay().MenuImage(ctx)
	if err != nil {
		return Image{}, err
	}
	return loadImage(ctx, document, address, maxImage)
}

func loadImage(ctx context.Context, document *page.Document, address string, limit int) (image Image, err error) {
	if strings.HasPrefix(address, "blob:") {
		if address, err = document.Overlay().ReadLocal(ctx, address); err != nil {
			return image, err
		}
	}
	name := ""
	if inline, ok := strings.CutPrefix(address, "data:"); ok {
		image.Data, err = decodeInline(inline)
	} else if parsed, bad := url.Parse(address); bad == nil && strings.HasPrefix(parsed.Scheme, "http") {
		name = strings.Trim(path.Base(parsed.Path), "/.")
		image.Data, err = fetch(ctx, document, address, limit)
	}
	if image.Type = imageType(image.Data); err != nil || image.Type == "" || len(image.Data) > limit {
		return image, cmp.Or[error](err, phrase.New("The image cannot be read, or is too large."))
	}
	image.Name = cmp.Or(name, "image")
	if endings, _ := mime.ExtensionsByType(image.Type); path.Ext(name) == "" && len(endings) > 0 {
		image.Name += endings[len(endings)-1]
	}
	return image, nil
}

func decodeInline(inline string) ([]byte, error) {
	kind, content, _ := strings.Cut(inline, ",")
	if unescaped, err := url.PathUnescape(content); err == nil {
		content = unescaped
	}
	if strings.HasSuffix(kind, ";base64") {
		return base64.StdEncoding.DecodeString(content)
	}
	return []byte(content), nil
}

// imageType detects the type from the bytes, since many sites return an HTML page for a missing icon.
func imageType(data []byte) string {
	sniffed, head := http.DetectContentType(data), string(data[:min(len(data), 1024)])
	switch {
	case strings.HasPrefix(sniffed, "image/"):
		return sniffed
	case strings.Index(head, "ftypavif") == 4:
		return "image/avif"
	case strings.Contains(head, "<svg") && !strings.Contains(strings.ToLower(head), "<html"):
		return "image/svg+xml"
	}
	return ""
}

// fetch uses the browser's own network, with its proxy, cookies and cache.
func fetch(ctx context.Context, document *page.Document, address string, limit int) (data []byte, err error) {
	loaded, err := cdp.Call(ctx, document.Session, network.LoadNetworkResource, network.LoadNetworkResourceParams{
		FrameID: document.Frame.ID, URL: address, Options: &network.LoadNetworkResourceOptions{IncludeCredentials: true},
	})
	if err != nil {
		return nil, err
	}
	if !loaded.Resource.Success {
		return nil, phrase.New("The image could not be loaded ({cause}).", loaded.Resource.NetErrorName)
	}
	stream := loaded.Resource.Stream
	defer cdp.Send(document.Session, cdpio.Close, cdpio.CloseParams{Handle: stream})
	for len(data) <= limit {
		chunk, err := cdp.Call(ctx, document.Session, cdpio.Read, cdpio.ReadParams{Handle: stream, Size: 1 << 20})
		if data = append(data, chunk.Data...); err != nil || chunk.EOF {
			return data, err
		}
	}
	return data, nil
}

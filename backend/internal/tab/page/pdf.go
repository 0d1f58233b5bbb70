package page

import (
	"context"
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/fetch"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/formats/pdf"
)

const pdfType = "application/pdf"

// pdfFile is the file behind a document that the browser's PDF viewer shows.
type pdfFile struct {
	loader string
	data   []byte
}

// ShowsPDF reports whether the tab shows a PDF, whose text is in no DOM.
func (p *Page) ShowsPDF() bool {
	top := p.Top()
	return top != nil && top.MimeType == pdfType
}

// The generated result assumes that every body is base64.
var getHeldBody = cdp.Command[fetch.GetResponseBodyParams, struct {
	Body   string `json:"body"`
	Base64 bool   `json:"base64Encoded"`
}]{Method: fetch.CommandGetResponseBody}

// keepPDF copies a PDF as it arrives, when fetching it again might repeat an action or return something else. It skips
// the person's plain links, so that a large file shows before it has fully loaded.
func (i *interceptor) keepPDF(s *cdp.Session, paused fetch.EventRequestPaused) (answered bool) {
	i.page.mu.Lock()
	wanted := i.page.Screen.frozen > 0 || paused.Request.Method != http.MethodGet
	i.page.mu.Unlock()
	size, _ := strconv.Atoi(headerOf(paused, "content-length"))
	if !wanted || size > pdf.MaxSize || !i.page.isMain(s, paused.FrameID) ||
		!strings.HasPrefix(headerOf(paused, "content-type"), pdfType) ||
		strings.HasPrefix(headerOf(paused, "content-disposition"), "attachment") {
		return false
	}
	held, err := cdp.Call(i.page.life, s, getHeldBody, fetch.GetResponseBodyParams{RequestID: paused.RequestID})
	data := []byte(held.Body)
	if held.Base64 {
		data, err = base64.StdEncoding.DecodeString(held.Body)
	}
	if err == nil {
		i.page.rememberPDF(pdfFile{string(paused.NetworkID), data})
	}
	return false
}

func headerOf(paused fetch.EventRequestPaused, name string) string {
	for _, header := range paused.ResponseHeaders {
		if strings.EqualFold(header.Name, name) {
			return header.Value
		}
	}
	return ""
}

func (p *Page) rememberPDF(file pdfFile) {
	p.tab.pdf.Store(&file)
}

// PDF returns the file that the tab shows: the kept copy, or else what the page fetches from its own address.
func (p *Page) PDF(ctx context.Context) ([]byte, error) {
	d, err := p.Main(ctx)
	if err != nil {
		return nil, err
	}
	if kept := p.tab.pdf.Load(); kept != nil && kept.loader == d.Loader {
		return kept.data, nil
	}
	file, err := d.Engine().OwnFile(ctx, pdf.MaxSize)
	switch {
	case err != nil:
		return nil, err
	case file.Size > pdf.MaxSize:
		return nil, fault.New(fault.NotAllowed, "The PDF has %d MB, and up to %d are read. Use screenshots of it.",
			file.Size>>20, pdf.MaxSize>>20)
	case !pdf.Is(file.Data):
		return nil, fault.New(fault.NavigationFailed,
			"The tab shows a PDF, but its address no longer gives that file. Open it again from where it came.")
	}
	p.rememberPDF(pdfFile{d.Loader, file.Data})
	return file.Data, nil
}

package input

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"strings"

	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
)

// Printed is a page as a PDF.
type Printed struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

// Print makes a PDF of the page. A tab that shows a PDF gives that file.
func Print(ctx context.Context, p *page.Page) (printed Printed, err error) {
	ctx, stop := p.Guard(ctx)
	defer stop()
	state := p.State()
	name := state.Title
	if p.ShowsPDF() {
		if address, err := url.Parse(state.URL); err == nil {
			name = strings.TrimSuffix(path.Base(address.Path), ".pdf")
		}
		printed.Data, err = p.PDF(ctx)
	} else {
		var made cdppage.PrintToPDFResult
		made, err = cdp.Call(ctx, p.Session(), cdppage.PrintToPDF, cdppage.PrintToPDFParams{PreferCSSPageSize: new(true)})
		printed.Data = made.Data
	}
	if err != nil && ctx.Err() == nil {
		return printed, phrase.New("This page could not be saved as a PDF.").For(err)
	}
	name = strings.Join(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(`/\:*?"<>| `, r) }), " ")
	printed.Name = cmp.Or(quote.Cut(strings.Trim(name, ". "), 60), "page") + ".pdf"
	return printed, err
}

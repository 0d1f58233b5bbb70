package autofill

import (
	"context"
	"errors"
	"strings"

	"github.com/chromedp/cdproto/network"

	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
)

// Search finds saved passwords that a site has put into a page by itself, as many do after a failed
// sign-in, and treats them as though they had been filled. It reads the markup only soon after a fill.
func Search(ctx context.Context, p *page.Page, redactor *redact.Redactor) error {
	if !redactor.HasSaved() {
		return nil
	}
	trust := &p.TabState().Trust
	near := trust.NearSecret()
	for _, d := range p.Documents() {
		contents, err := d.Engine().Contents(ctx, near)
		found := redactor.SavedIn(contents.Markup)
		for _, value := range contents.Values {
			if found = append(found, redactor.SavedIn(value)...); near && redactor.IsSaved(value) {
				found = append(found, value)
			}
		}
		if len(found) > 0 {
			trust.NoteSecret()
			err = d.Engine().Conceal(ctx, found...)
		}
		if failed(d, err) {
			return err
		}
	}
	return nil
}

// failed ignores a frame that is gone, since it no longer contains anything.
func failed(d *page.Document, err error) bool {
	return err != nil && (d.Frame.Parent == nil || !errors.Is(err, page.ErrDocumentGone))
}

// Veiled runs picture while everything that shows a password or a saved secret is painted over.
func Veiled(ctx context.Context, p *page.Page, redactor *redact.Redactor, picture func() error) error {
	if err := Search(ctx, p, redactor); err != nil {
		return err
	}
	if trust := &p.TabState().Trust; !trust.ReachesSecret() && !trust.HadPassword() && !redactor.HasPasswords() {
		return picture()
	}
	documents := p.Documents()
	for _, d := range documents {
		shown, err := d.Engine().Texts(ctx)
		if err == nil {
			defer d.Engine().Unveil()
			err = d.Engine().Veil(ctx, redactor.PasswordsIn(strings.Join(append(shown.Values, shown.Markup), "\n"))...)
		}
		if failed(d, err) {
			return err
		}
	}
	if err := picture(); err != nil || len(documents) > 0 && !documents[0].Gone() {
		return err
	}
	return page.ErrDocumentGone // The new document was not veiled.
}

// Uncache empties the browser's cache if a password is in the page or in the address of one of its requests, since the
// cache keeps both on disk, and no single entry can be removed.
func Uncache(ctx context.Context, p *page.Page, redactor *redact.Redactor, sinceRequest int) error {
	var texts []string
	requests, _ := p.Requests().After(sinceRequest)
	for _, request := range requests {
		texts = append(texts, request.URL)
	}
	for _, d := range p.Documents() {
		contents, _ := d.Engine().Contents(ctx, true) // The next document is searched in its turn.
		texts = append(texts, contents.Markup)
	}
	if len(redactor.PasswordsIn(strings.Join(texts, "\n"))) == 0 {
		return nil
	}
	return cdp.Do(ctx, p.Session(), network.ClearBrowserCache, cdp.Empty{})
}

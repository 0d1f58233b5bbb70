package autofill

import (
	"context"
	"errors"

	"pillion/backend/internal/base/redact"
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

// Veiled runs picture while everything that shows a saved secret is painted over.
func Veiled(ctx context.Context, p *page.Page, redactor *redact.Redactor, picture func() error) error {
	if err := Search(ctx, p, redactor); err != nil {
		return err
	}
	if !p.TabState().Trust.ReachesSecret() {
		return picture()
	}
	documents := p.Documents()
	for _, d := range documents {
		defer d.Engine().Unveil()
		if err := d.Engine().Veil(ctx); failed(d, err) {
			return err
		}
	}
	if err := picture(); err != nil || len(documents) > 0 && !documents[0].Gone() {
		return err
	}
	return page.ErrDocumentGone // The new document was not veiled.
}

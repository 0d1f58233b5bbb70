package page

import (
	"bytes"
	"context"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/base/picture"
	"pillion/backend/internal/base/retry"
)

const (
	pdfDrawTimeout  = 8 * time.Second
	pdfDrawInterval = 100 * time.Millisecond
	// pdfToolbar is the height of the viewer's own bar, which is drawn long before any page.
	pdfToolbar = 64
)

// AwaitPDFDrawn waits until the PDF viewer shows some print, and reports whether it did. Call it as Capture is called.
//
// It goes by pictures of the tab, because the viewer loads after the document does and sends no event.
func (p *Page) AwaitPDFDrawn(ctx context.Context) (drawn bool, err error) {
	shown, err := p.Layout(ctx)
	if err != nil {
		return false, err
	}
	timeout := pdfDrawTimeout
	if deadline, has := ctx.Deadline(); has {
		timeout = min(timeout, time.Until(deadline)/2)
	}
	var last []byte
	err = retry.Until(retry.Every(ctx, pdfDrawInterval), func(waited time.Duration) (bool, error) {
		shot, err := p.Screen.Capture(ctx, cdppage.CaptureScreenshotParams{Format: cdppage.CaptureScreenshotFormatJpeg})
		if err == nil {
			drawn, err = picture.HasPrint(shot, pdfToolbar/shown.View.Height)
		}
		// A page is drawn in several steps.
		still := bytes.Equal(shot, last)
		last = shot
		return err != nil || drawn && still || waited > timeout, err
	})
	return drawn, err
}

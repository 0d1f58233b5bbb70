package autofill

import (
	"context"
	"errors"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/base/picture"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

// secretsTimeout limits the check of one frame, which may be hung.
const secretsTimeout = 2 * time.Second

// SecretField is a filled field for a password, a code or a card.
type SecretField struct {
	script.FilledField
	Document *page.Document
}

// SecretFields gives the redactor the values of the page's secret fields, and says whether every frame answered.
func SecretFields(ctx context.Context, p *page.Page, redactor *redact.Redactor) (secrets []SecretField, complete bool) {
	if state := p.State(); state.Blocked() != nil || state.PendingURL != "" {
		return nil, false
	}
	ctx, cancel := context.WithTimeout(ctx, secretsTimeout)
	defer cancel()
	complete = snapshot.DiscoverAll(ctx, p) == nil
	for _, document := range p.Documents() {
		filled, err := document.Engine().FilledFields(ctx)
		complete = complete && err == nil
		for _, field := range filled {
			if field.Secret() {
				redactor.RememberSeen(field.Value)
				secrets = append(secrets, SecretField{field, document})
			}
		}
	}
	return secrets, complete
}

// ErrNoPicture may pass: something else is using the tab, or a frame is loading.
var ErrNoPicture = errors.New("the page cannot be pictured now")

// Shoot captures the viewport between agents' calls. It fails unless every secret field could be found.
func Shoot(ctx context.Context, p *page.Page, redactor *redact.Redactor, quality int64) (shot picture.Shot, err error) {
	secrets, complete := SecretFields(ctx, p, redactor)
	if !complete || p.Tracer.Running() {
		return shot, ErrNoPicture
	}
	shown, err := p.Layout(ctx)
	if err != nil {
		return shot, err
	}
	shot.CSSWidth, err = shown.View.Width, ErrNoPicture
	for _, secret := range secrets {
		if place, err := secret.Document.Frame.ToViewport(ctx); err == nil {
			shot.Blanks = append(shot.Blanks, place.Bounds(secret.Box).Mark(""))
		}
	}
	p.Screen.WhileUnused(func() {
		err = Veiled(ctx, p, redactor, func() (err error) {
			shot.JPEG, err = p.Screen.Capture(ctx, cdppage.CaptureScreenshotParams{
				Format: cdppage.CaptureScreenshotFormatJpeg, Quality: &quality, OptimizeForSpeed: new(true),
			})
			return err
		})
	})
	return shot, err
}

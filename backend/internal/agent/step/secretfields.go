package step

import (
	"context"
	"strings"
	"time"

	"pillion/backend/internal/base/quote"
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

// LearnSecrets gives the redactor the current values of the page's secret fields, and returns those fields.
func (d *Deps) LearnSecrets(ctx context.Context, p *page.Page) []SecretField {
	secrets, _ := d.SecretFields(ctx, p)
	return secrets
}

// SecretFields is LearnSecrets, and says whether every frame answered.
func (d *Deps) SecretFields(ctx context.Context, p *page.Page) (secrets []SecretField, complete bool) {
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
				d.Redactor.RememberSeen(field.Value)
				secrets = append(secrets, SecretField{field, document})
			}
		}
	}
	return secrets, complete
}

// MaskJSON applies the redactor, and also masks strings that are a secret too short to look for in running text.
func (d *Deps) MaskJSON(json string, secrets []SecretField) string {
	for _, secret := range secrets {
		json = strings.ReplaceAll(json, quote.Text(secret.Value), quote.Text(redact.Mask))
	}
	return d.Redactor.Text(json)
}

package step

import (
	"context"
	"strings"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/tab/autofill"
	"pillion/backend/internal/tab/page"
)

// LearnSecrets gives the redactor the current values of the page's secret fields, and returns those fields.
func (d *Deps) LearnSecrets(ctx context.Context, p *page.Page) []autofill.SecretField {
	secrets, _ := autofill.SecretFields(ctx, p, d.Redactor)
	return secrets
}

// MaskJSON applies the redactor, and also masks strings that are a secret too short to look for in running text.
func (d *Deps) MaskJSON(json string, secrets []autofill.SecretField) string {
	for _, secret := range secrets {
		json = strings.ReplaceAll(json, quote.Text(secret.Value), quote.Text(redact.Mask))
	}
	return d.Redactor.Text(json)
}

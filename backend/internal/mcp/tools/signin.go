package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/signin"
)

const maxSignInsNamed = 8

// signInNote names the saved sign-ins that fit the page's form, or is empty.
func (c *call) signInNote(ctx context.Context) string {
	if err := c.UnreadSignIns(ctx); err != nil {
		return "The saved sign-ins cannot be listed until the person sees to this: " + quote.Cut(err.Error(), c.reply.limit/4)
	}
	var named []string
	for _, form := range c.SignInForms(ctx) {
		for _, saved := range form.SignIns {
			var words []string
			for _, part := range form.Parts(saved) {
				words = append(words, signin.Reference{Name: saved.Name, Part: part}.String())
			}
			text := strings.Join(words, ", ")
			if saved.Username != "" {
				text += " (user " + quote.Text(quote.Cut(saved.Username, 60)) + ")"
			}
			if !slices.Contains(named, text) {
				named = append(named, text)
			}
		}
	}
	if len(named) == 0 {
		return ""
	}
	if room := min(maxSignInsNamed, max(c.reply.limit/400, 1)); len(named) > room {
		named = append(named[:room], fmt.Sprintf("%d more", len(named)-room))
	}
	return "Saved sign-ins, for set_value with secret: " + strings.Join(named, "; ")
}

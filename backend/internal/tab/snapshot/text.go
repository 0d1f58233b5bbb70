package snapshot

import (
	"context"
	"fmt"
	"strings"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/formats/reading"
	"pillion/backend/internal/tab/page"
)

// The marks that frontend/page/engine/markdown.ts leaves in its text.
const (
	viewMark = "\uf8f0"
	partMark = "\uf8f1"
)

// Text returns the tab as Markdown. An offset counts its characters.
func (v *View) Text(ctx context.Context, o Options) (string, error) {
	whole, notes, err := v.markedText(ctx, o)
	if err != nil {
		return "", err
	}
	above, below, scrolled := strings.Cut(whole, viewMark)
	whole = above + strings.ReplaceAll(below, viewMark, "")
	budget := o.Budget - (1+len(notes))*noteRoom
	start := 0
	switch {
	case o.Offset != nil:
		if start = len(quote.Head(whole, *o.Offset)); start == len(whole) && start > 0 {
			return "", reading.PastTheEnd(*o.Offset)
		}
	case scrolled && quote.Length(whole) > budget:
		start = strings.LastIndexByte(above, '\n') + 1
	}
	shown, length := reading.Fit(whole[start:], budget)
	end := start + length

	parts := []string{shown}
	if shown == "" {
		parts[0] = "(no text)"
	}
	if start > 0 && o.Offset == nil {
		parts = append([]string{"… more above: offset=0 starts at the top"}, parts...)
	}
	if end < len(whole) {
		parts = append(parts, fmt.Sprintf("… more below: offset=%d (of %d), or use query or scope",
			quote.Length(whole[:end]), quote.Length(whole)))
	}
	return strings.Join(append(parts, notes...), "\n"), nil
}

// WholeText returns in one piece what Text returns in parts, with notes on what is missing.
func (v *View) WholeText(ctx context.Context, o Options) (text string, notes []string, err error) {
	text, notes, err = v.markedText(ctx, o)
	return strings.ReplaceAll(text, viewMark, ""), notes, err
}

func (v *View) markedText(ctx context.Context, o Options) (text string, notes []string, err error) {
	documents, parts, silent, err := v.covered(ctx, o)
	if err == nil {
		_, err = v.overview(ctx, documents[0])
	}
	if err == nil {
		notes, err = v.partialEditors(ctx, parts)
	}
	if err != nil {
		return "", nil, err
	}
	if silent > 0 {
		notes = append(notes, fmt.Sprintf("… %d frames did not answer and are left out", silent))
	}
	if !o.narrowed() {
		parts = parts[:1] // The top document's text includes that of its frames.
	}
	readable := map[*page.Document]bool{}
	for _, d := range documents {
		readable[d] = true
	}
	texts, leftOut := make([]string, len(parts)), false
	for i, within := range parts {
		if texts[i], err = v.markdown(ctx, within, readable, &leftOut); err != nil {
			return "", nil, err
		}
	}
	if leftOut {
		notes = append(notes, LeftOutNote)
	}
	// Redact the whole text, so that offsets are stable and no cut splits a secret.
	return v.redactor.Text(strings.Join(texts, "\n\n")), notes, nil
}

func (v *View) markdown(ctx context.Context, within part, readable map[*page.Document]bool, leftOut *bool) (string, error) {
	written, err := within.document.Engine().Markdown(ctx, within.nodes...)
	if err != nil {
		return "", err
	}
	*leftOut = *leftOut || written.LeftOut
	var b strings.Builder
	for i, piece := range strings.Split(written.Text, partMark) {
		b.WriteString(piece)
		if i >= len(written.Parts) {
			continue
		}
		switch filler := written.Parts[i]; {
		case filler.Frame != 0:
			if inner := FrameIn(ctx, within.document, filler.Frame); readable[inner] {
				text, err := v.markdown(ctx, part{document: inner}, readable, leftOut)
				if err != nil && !Changing(err) {
					return "", err
				}
				b.WriteString(strings.ReplaceAll(text, viewMark, ""))
			}
		case filler.Field.Secret():
			v.redactor.RememberSeen(filler.Field.Value)
			b.WriteString(quote.Text(redact.Mask))
		default:
			b.WriteString(quote.Text(filler.Field.Value))
		}
	}
	return b.String(), nil
}

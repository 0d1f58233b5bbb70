package snapshot

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/script"
)

const stateMultiline = "multiline"

// editorText is what a line shows of the text that an editor draws. A terminal's latest output is at its end.
func (r *reader) editorText(f *script.FieldHint) string {
	text, limit := r.redactor.Text(f.Value), r.textLimit
	if over := quote.Length(text) - limit; f.Type == "terminal" && over > 0 && r.match == nil {
		return "…" + strings.TrimPrefix(text, quote.Head(text, over+1))
	}
	return r.shorten(text, false)
}

// editorStates drops what is true only of the hidden field that takes an editor's keys.
func editorStates(states []string, h *hint) []string {
	states = append(slices.DeleteFunc(states, func(state string) bool {
		return among(state, "multiline readonly required collapsed")
	}), stateMultiline)
	if h.Partial {
		states = append(states, "partial")
	}
	return states
}

// partialEditors names the editors that a search or a text could not cover.
func (v *View) partialEditors(ctx context.Context, parts []part) (notes []string, err error) {
	for _, within := range parts {
		fields, err := within.document.Engine().PartialEditors(ctx, within.nodes...)
		if err != nil && (within.document.Frame.Parent == nil || !Changing(err)) {
			return nil, err
		}
		for _, field := range fields[:min(len(fields), max(3-len(notes), 0))] {
			editor, err := v.Describe(ctx, within.document, field)
			if err != nil {
				return nil, err
			}
			notes = append(notes,
				fmt.Sprintf("… [%s] draws only part of its text, and the rest was not read: "+
					"give it as scope, unless agents may only read", editor.Ref))
		}
	}
	return notes, nil
}

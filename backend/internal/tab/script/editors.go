package script

import "context"

// Paste hands text to an editor as a paste, and reports whether the editor took it.
func (e Engine) Paste(ctx context.Context, field Node, text string) (bool, error) {
	return ask[bool](ctx, e.world, "paste", field, text)
}

// Copied is an editor's selection. Known is false when the editor did not provide it.
type Copied struct {
	Text  string `json:"text"`
	Known bool   `json:"known"`
}

// Copy asks an editor what it would copy, without touching any clipboard.
func (e Engine) Copy(ctx context.Context, field Node) (Copied, error) {
	return ask[Copied](ctx, e.world, "copy", field)
}

// SpanOf returns the two ends of a drag that selects a drawn text, or with "" all that is drawn. It is empty if there is none.
func (e Engine) SpanOf(ctx context.Context, field Node, text string) ([]Point, error) {
	return ask[[]Point](ctx, e.world, "spanOf", field, text)
}

// SelectText selects a text within a node, or with "" all of it. It returns what is selected, or nil.
func (e Engine) SelectText(ctx context.Context, node Node, text string) (*string, error) {
	return ask[*string](ctx, e.world, "selectText", node, text)
}

// PartialEditors returns the fields of the editors, within the scopes or anywhere, that may
// contain more than they draw.
func (e Engine) PartialEditors(ctx context.Context, scopes ...Node) ([]Node, error) {
	return ask[[]Node](ctx, e.world, "partialEditors", spread(scopes)...)
}

// KeepsSelection reports whether the focus and the selection are within a field.
func (e Engine) KeepsSelection(ctx context.Context, field Node) (bool, error) {
	return ask[bool](ctx, e.world, "keepsSelection", field)
}

// PrepareSelectAll reports whether the shortcut may be used to select a field's content.
func (e Engine) PrepareSelectAll(ctx context.Context, field Node) (bool, error) {
	return ask[bool](ctx, e.world, "prepareSelectAll", field)
}

// Intake is what became of text that a field no longer holds.
type Intake string

// The intakes. Refused also stands for text that was only reworded.
const (
	Refused  Intake = ""
	Consumed Intake = "consumed"
	Unclear  Intake = "unclear"
)

// Intake judges by what the running action has written elsewhere on the page.
func (e Engine) Intake(ctx context.Context, field Node, entered, left string) (Intake, error) {
	return ask[Intake](ctx, e.world, "intake", field, entered, left)
}

package script

import (
	"context"

	"pillion/backend/internal/base/redact"
)

// Secrecy is the page's data about a field, used to decide whether it contains a secret.
type Secrecy struct {
	Password     bool   `json:"password"`
	Autocomplete string `json:"autocomplete"`
	Label        string `json:"label"`
}

// Secret reports whether the field's value must be masked.
func (s Secrecy) Secret() bool { return s.Password || redact.SecretField(s.Label, s.Autocomplete) }

// Field is a form control or an editor.
type Field struct {
	Secrecy
	Node      Node   `json:"node"`
	Kind      string `json:"kind" enum:"text,rich,code,terminal,picker,select,check,file,slider,none"`
	Value     string `json:"value"`
	Multiline bool   `json:"multiline"`
	Multiple  bool   `json:"multiple"`
	Readonly  bool   `json:"readonly"`
	Disabled  bool   `json:"disabled"`
	Focused   bool   `json:"focused"`
	Connected bool   `json:"connected"`
	// Pressed is set when it has had the focus since the pointer pressed it.
	Pressed bool `json:"pressed"`
	// DecimalComma is set where the page's language writes a comma before decimals.
	DecimalComma bool `json:"decimalComma"`
}

// Field returns the field that a node stands for.
func (e Engine) Field(ctx context.Context, node Node) (Field, error) {
	return ask[Field](ctx, e.world, "field", node)
}

// FilledField is an input that has a value.
type FilledField struct {
	Secrecy
	Value string `json:"value"`
	Box   Rect   `json:"box"`
}

// FilledFields lists the inputs that have a value.
func (e Engine) FilledFields(ctx context.Context) ([]FilledField, error) {
	return ask[[]FilledField](ctx, e.world, "filledFields")
}

// IsOn returns the state of a checkbox, switch or the like, and nil for anything else.
func (e Engine) IsOn(ctx context.Context, node Node) (*bool, error) {
	return ask[*bool](ctx, e.world, "isOn", node)
}

// Focused returns the element that has keyboard focus, or 0.
func (e Engine) Focused(ctx context.Context) (Node, error) { return ask[Node](ctx, e.world, "focused") }

// Caret says where Focus leaves the caret.
type Caret string

// The places of the caret.
const (
	KeepCaret Caret = "keep"
	SelectAll Caret = "all"
	AtEnd     Caret = "end"
)

// Focus focuses a node, and reports whether that worked.
func (e Engine) Focus(ctx context.Context, node Node, caret Caret) (bool, error) {
	return ask[bool](ctx, e.world, "focus", node, caret)
}

// Objection says why a field cannot take a value, or is empty.
func (e Engine) Objection(ctx context.Context, field Node, value string) (string, error) {
	return ask[string](ctx, e.world, "objection", field, value)
}

// Announce sends a field events of these types.
func (e Engine) Announce(ctx context.Context, field Node, types ...string) error {
	return e.world.Ask(ctx, nil, "announce", spread(types, field)...)
}

// Pick sets a date, time, colour or range, and returns the value as the field spells it.
func (e Engine) Pick(ctx context.Context, field Node, value string) (string, error) {
	return ask[string](ctx, e.world, "pick", field, value)
}

// Notepad focuses a new text area that contains text, all selected.
func (e Engine) Notepad(ctx context.Context, text string) (Node, error) {
	return ask[Node](ctx, e.world, "notepad", text)
}

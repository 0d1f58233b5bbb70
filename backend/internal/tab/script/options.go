package script

import "context"

// Choice is the result of Choose.
type Choice struct {
	Problem string `json:"problem" enum:"missing,ambiguous,disabled"`
	// Labels are the chosen labels, or the available ones if there is a problem.
	Labels []string `json:"labels"`
}

// Choose selects options of a native select by label or value. ByValue tries the value first.
func (e Engine) Choose(ctx context.Context, field Node, wanted []string, byValue bool) (Choice, error) {
	return ask[Choice](ctx, e.world, "choose", field, wanted, byValue)
}

// LabelOfOption is empty for a node that is not a native option.
func (e Engine) LabelOfOption(ctx context.Context, node Node) (string, error) {
	return ask[string](ctx, e.world, "labelOfOption", node)
}

// WidgetOver returns what the page draws in place of a hidden native select, or 0.
func (e Engine) WidgetOver(ctx context.Context, field Node) (Node, error) {
	return ask[Node](ctx, e.world, "widgetOver", field)
}

// SelectUnder returns the hidden native select that a widget stands for, or 0.
func (e Engine) SelectUnder(ctx context.Context, widget Node) (Node, error) {
	return ask[Node](ctx, e.world, "selectUnder", widget)
}

// ChosenIn returns the labels of a native select's chosen options.
func (e Engine) ChosenIn(ctx context.Context, field Node) ([]string, error) {
	return ask[[]string](ctx, e.world, "chosenIn", field)
}

// BeforeOpening notes which elements show a text before a list opens.
func (e Engine) BeforeOpening(ctx context.Context, text string) error {
	return e.world.Ask(ctx, nil, "beforeOpening", text)
}

// FoundOption is a custom list's match for a label; options.ts describes the fields.
type FoundOption struct {
	Options   []Node   `json:"options"`
	Exact     bool     `json:"exact"`
	Chosen    bool     `json:"chosen"`
	Disabled  bool     `json:"disabled"`
	Offered   []string `json:"offered"`
	SearchBox Node     `json:"searchBox"`
	Open      bool     `json:"open"`
}

// FindOption looks for a label in a widget's list.
func (e Engine) FindOption(ctx context.Context, widget Node, text string) (FoundOption, error) {
	return ask[FoundOption](ctx, e.world, "findOption", widget, text)
}

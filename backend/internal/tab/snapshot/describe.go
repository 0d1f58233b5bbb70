package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/tab/script"
)

const (
	// maxText is the most that one line shows of a text or a value.
	maxText = 2000
	// A secret that straddles a cut is only recognised whole, so this much extra text is checked before cutting.
	secretReach = 4000
	maxOption   = 40
)

// describe gives a node's line, and how it and its children appear.
func (b *builder) describe(t *tree, n *node) (Line, treatment) {
	role, h := n.shownRole(), t.byNode[n.id]
	how := treatments[role]
	if role == "combobox" && (n.properties["editable"] != "" || h != nil && h.Field != nil) {
		how = field
	}
	// No value is shown before the page has said whether it is a secret.
	// A label that came after the survey would be listed beside the field that it names.
	unsure := h == nil && (how == field || role == "combobox" || role == "button" && n.value != "" || n.role == "labeltext")
	listens := t.listens[n.id] && (how != control && how != field || among(role, "image canvas"))
	if n.id > 0 && (unsure || listens && (h == nil || !h.inspected && !h.Pointer && !h.Draggable && h.Label == "")) {
		wanted := b.want(t)
		wanted.inspect = append(wanted.inspect, n.id)
	}
	h = cmp.Or(h, &hint{Hint: script.Hint{Container: true}})

	if h.Decoy {
		return Line{}, skipped
	}
	line := Line{Role: role, States: statesOf(n, role)}
	// These take their name from their content, which is shown anyway.
	if !n.ignored && !isCell(role) && role != roleRow && n.role != "rootwebarea" && how != inline &&
		(role != roleGeneric || !n.namedByContent) {
		line.Name = b.shorten(n.name, true)
	}
	if h.Unseen && n.namedByContent {
		line.Name = h.Name
	}
	if n.role == "rootwebarea" {
		return Line{Role: roleGeneric}, transparent
	}
	if h.Modal {
		return Line{Role: "dialog", Name: line.Name, States: []string{"modal"}}, container
	}
	if t.surfaces[n.id] {
		return Line{Role: "canvas", Name: cmp.Or(line.Name, h.Name)}, container
	}
	if how == field || role == "combobox" {
		line.Value = b.shorten(cmp.Or(n.properties["valuetext"], n.value), false)
	}
	if role == "combobox" && how != field {
		how = container
	}
	// A custom select is often labelled by its own value.
	if h.Guess != "" && !n.ignored && (line.Name == "" || line.Name == line.Value) {
		line.Name, line.States = h.Guess, append(line.States, stateGuessed)
	}
	if h.Field != nil && !n.ignored || h.Field != nil && h.Label != "" {
		how = b.describeField(&line, h, how)
	}
	if how == control && line.Name == "" && role != roleImage {
		line.Name = h.Name
	}
	if h.Scroll != "" && (how != field || line.Has(stateMultiline)) {
		line.States = append(line.States, strings.Fields(h.Scroll)...)
	}
	isControl := (how == control || how == field) && !among(role, "image heading canvas")
	gestures := h.gestures(!isControl && (h.Pointer || listens && !h.Container && h.Label == "" && !isArea(role)))
	if line.States = append(line.States, gestures...); len(gestures) > 0 && !isControl {
		how = nameOperable(&line, h, how)
	}
	if isControl || len(gestures) > 0 {
		line.States = h.withLooks(line.States, line.Name)
	} else if h.Meaning != "" && line.Name == "" {
		return Line{Role: roleImage, Name: h.Meaning, icon: true}, field
	}
	switch {
	case how == transparent && (line.Name != "" || len(line.States) > 0):
		how = container
	case role == roleImage && line.Name == "" && len(line.States) == 0, role == "heading" && line.Name == "":
		how = transparent
	}
	return line, how
}

// nameOperable names an element that can be clicked or dragged although its role does not say so.
func nameOperable(line *Line, h *hint, how treatment) treatment {
	if how == inline || line.Role == roleImage && h.Surface != 0 {
		line.Role = roleGeneric
	}
	switch {
	case how == wrapper || how == container:
		return how
	case h.Container:
		// Its text follows, so that is not its name too.
		if line.called = cmp.Or(line.Name, quote.Cut(h.Name, 60)); len(h.Texts) == 0 {
			line.Name = line.called
		}
		return container
	default:
		line.Name = cmp.Or(line.Name, h.Name)
		return control
	}
}

func (b *builder) describeField(line *Line, h *hint, how treatment) treatment {
	f := h.Field
	line.States = slices.DeleteFunc(line.States, func(state string) bool { return state == "invalid" && f.Untried })
	if h.Label != "" {
		// A label stands in for its hidden control.
		line.Role, line.Name, line.States, how = h.Label, h.Name, nil, control
		if h.Guess != "" {
			line.Name, line.States = h.Guess, []string{stateGuessed}
		}
		if h.Checked {
			line.States = append(line.States, "checked")
		}
		if h.Disabled {
			line.States = append(line.States, "disabled")
		}
	}
	if among(f.Type, script.PickerTypes) {
		line.Value, line.States = f.Value, append(line.States, "type="+f.Type)
	}
	switch f.Type {
	case "checkbox", "radio", "button", "submit", "reset", "image":
		return how
	case "file":
		line.Role, line.Value, line.States = "button", f.Value, append(line.States, "file")
		return control
	case "select":
		if line.Role != "combobox" {
			return how
		}
		line.States = append(slices.DeleteFunc(line.States, func(state string) bool { return state == "collapsed" }),
			optionsState(f))
	case "number", "range":
		line.Value = f.Value
	case "code", "terminal":
		line.Value, line.States = b.editorText(f), editorStates(line.States, h)
	case "rich":
		line.Value = cmp.Or(line.Value, b.shorten(f.Value, false))
	}
	if line.Value == "" && f.Placeholder != "" && quote.Squeeze(f.Placeholder) != line.Name {
		line.States = append(line.States, "placeholder="+quote.Text(quote.Cut(f.Placeholder, 80)))
	}
	if f.Secret() || redact.SecretField(line.Name, "") && f.Type != "select" {
		b.redactor.RememberSeen(f.Value)
		if line.Value != "" {
			line.Value = redact.Mask
		}
	}
	if f.Password {
		line.States = append(line.States, "password")
	}
	return field
}

func optionsState(f *script.FieldHint) string {
	options := make([]string, len(f.Options))
	for i, option := range f.Options {
		options[i] = quote.Text(quote.Cut(quote.Squeeze(option), maxOption))
	}
	if more := f.OptionCount - len(options); more > 0 {
		options = append(options, fmt.Sprintf("+%d more", more))
	}
	return "options=[" + strings.Join(options, ",") + "]"
}

func statesOf(n *node, role string) (states []string) {
	if n.ignored {
		return nil
	}
	has := n.properties
	if role == "heading" && has["level"] != "" {
		states = append(states, "level="+has["level"])
	}
	for _, name := range []string{
		"checked", "pressed", "selected", "expanded", "disabled", stateFocused, "required", "readonly", "modal",
	} {
		switch value := has[name]; {
		case value == "true" && (name != "readonly" || !isCell(role)):
			states = append(states, name)
		case value == "mixed":
			states = append(states, value)
		case value == "false" && name == "expanded":
			states = append(states, "collapsed")
		}
	}
	if role == roleTextbox && has["multiline"] == "true" {
		states = append(states, stateMultiline)
	}
	if invalid := has["invalid"]; invalid != "" && invalid != "false" && (n.value != "" || has["required"] != "true") {
		states = append(states, "invalid")
	}
	return states
}

// shorten makes text fit a line, and says how much it left out. With a query, it keeps the part that matches.
func (r *reader) shorten(text string, squeeze bool) string {
	limit := r.textLimit
	if squeeze && len(text) <= limit+secretReach {
		text = squeezeLines(text)
	}
	if len(text) <= limit || len(quote.Head(text, limit)) == len(text) {
		return text
	}
	// A read builds its lines anew for each level of the tree that it fetches.
	if r.excerpts[text] == "" {
		r.excerpts[text] = r.excerpt(text, limit)
	}
	return r.excerpts[text]
}

func (r *reader) excerpt(text string, limit int) string {
	from := 0
	if r.match != nil {
		if found := r.match.FindStringIndex(text); found != nil {
			from = max(0, found[0]-secretReach)
		}
	}
	piece := strings.ToValidUTF8(text[from:min(len(text), from+4*limit+2*secretReach)], "")
	piece = r.redactor.Text(squeezeLines(piece))
	lead := ""
	if r.match != nil {
		if found := r.match.FindStringIndex(piece); found != nil && found[1] > limit {
			lead, piece = "…", strings.ToValidUTF8(piece[max(0, found[0]-limit/3):], "")
		}
	}
	shown := quote.Head(piece, limit)
	return fmt.Sprintf("%s%s… (%d more characters: read them with mode text)",
		lead, shown, max(1, quote.Length(text)-quote.Length(shown)))
}

// squeezeLines folds white space but keeps line breaks, which code and addresses need.
func squeezeLines(text string) string {
	if !strings.Contains(text, "\n") {
		return quote.Squeeze(text)
	}
	var lines []string
	for line := range strings.Lines(text) {
		if line = quote.Squeeze(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

package hosts

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"pillion/backend"
)

// node is a value in a JSON file that may have comments. Edits leave the rest of the file as it was typed.
type node struct {
	*hujson.Value
	// step is one level of the file's indentation.
	step  string
	depth int
}

var firstIndent = regexp.MustCompile(`\n([ \t]+)"`)

// editJSON calls edit with the top-level object of text, and returns the edited text.
func editJSON(text string, edit func(root node) error) (string, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	parsed, err := hujson.Parse([]byte(text))
	if err != nil {
		return "", notValid("JSON", errors.New(strings.TrimPrefix(err.Error(), "hujson: ")))
	}
	if parsed.Value.Kind() != '{' {
		return "", backend.Phrase("the file is not a JSON object")
	}
	root := node{Value: &parsed, step: "  "}
	if match := firstIndent.FindStringSubmatch(text); match != nil {
		root.step = match[1]
	}
	err = edit(root)
	return parsed.String(), err
}

// entries lists an object's members, or an array's elements as members without a name.
func (n node) entries() (names []string, values []node) {
	switch composite := n.Value.Value.(type) {
	case *hujson.Object:
		for i := range composite.Members {
			member := &composite.Members[i]
			names, values = append(names, member.Name.Value.(hujson.Literal).String()), append(values, n.child(&member.Value))
		}
	case *hujson.Array:
		for i := range composite.Elements {
			values = append(values, n.child(&composite.Elements[i]))
		}
	}
	return names, values
}

func (n node) child(value *hujson.Value) node { return node{value, n.step, n.depth + 1} }

// get returns the member that a parser would keep: the last of its name.
func (n node) get(name string) (node, bool) {
	names, values := n.entries()
	for i, have := range slices.Backward(names) {
		if have == name {
			return values[i], true
		}
	}
	return node{}, false
}

// need returns a member of the same kind as empty, adding it if it is missing or null.
func (n node) need(name string, empty json.RawMessage) (node, error) {
	member, found := n.get(name)
	if !found || member.Value.Value.Kind() == 'n' {
		member = n.set(name, empty)
	}
	if member.Value.Value.Kind() != hujson.Kind(empty[0]) {
		return member, backend.Phrase("{key} should be of the form {form}", strconv.Quote(name), string(empty))
	}
	return member, nil
}

// set sets an object's member to value, or appends value to an array.
func (n node) set(name string, value any) node {
	if member, found := n.get(name); found {
		if !bytes.Equal(member.plain(), n.child(n.encode(value)).plain()) {
			member.Value.Value = n.encode(value).Value
		}
		return member
	}
	added := *n.encode(value)
	_, before := n.entries()
	if len(before) > 0 && before[len(before)-1].AfterExtra != nil {
		added.AfterExtra = hujson.Extra{} // This keeps a trailing comma.
	}
	// A comment after the last entry stays on its line.
	tail := n.tail()
	lead := hujson.Extra(string(bytes.TrimRight(*tail, " \t\n")) + "\n" + strings.Repeat(n.step, n.depth+1))
	*tail = hujson.Extra("\n" + strings.Repeat(n.step, n.depth))
	switch composite := n.Value.Value.(type) {
	case *hujson.Object:
		added.BeforeExtra = hujson.Extra(" ")
		composite.Members = append(composite.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: lead, Value: hujson.String(name)}, Value: added})
	case *hujson.Array:
		added.BeforeExtra = lead
		composite.Elements = append(composite.Elements, added)
	}
	_, after := n.entries()
	return after[len(after)-1]
}

// drop removes the entries that unwanted picks, keeps the comments before them, and reports whether it removed any.
func (n node) drop(unwanted func(name string, value node) bool) (dropped bool) {
	names, values := n.entries()
	for i, value := range slices.Backward(values) {
		name := ""
		if names != nil {
			name = names[i]
		}
		if !unwanted(name, value) {
			continue
		}
		dropped = true
		comments, next := string(bytes.TrimRight(*n.lead(i), " \t\n")), n.lead(i+1)
		if comments != "" && !bytes.HasPrefix(*next, []byte("\n")) {
			comments += "\n"
		}
		*next = hujson.Extra(comments + string(*next))
		n.cut(i)
	}
	if dropped && n.isEmpty() {
		*n.tail() = nil
	}
	return dropped
}

func (n node) cut(i int) {
	_, values := n.entries()
	trailingComma := values[len(values)-1].AfterExtra != nil
	switch composite := n.Value.Value.(type) {
	case *hujson.Object:
		composite.Members = slices.Delete(composite.Members, i, i+1)
	case *hujson.Array:
		composite.Elements = slices.Delete(composite.Elements, i, i+1)
	}
	if _, values = n.entries(); len(values) > 0 {
		// Space after the last value would print as a trailing comma, which strict parsers refuse.
		last := values[len(values)-1]
		*n.tail(), last.AfterExtra = slices.Concat(last.AfterExtra, *n.tail()), nil
		if trailingComma {
			last.AfterExtra = hujson.Extra{}
		}
	}
}

// lead is the space and comments before entry i, or the tail if i is past the last entry.
func (n node) lead(i int) *hujson.Extra {
	if object, ok := n.Value.Value.(*hujson.Object); ok && i < len(object.Members) {
		return &object.Members[i].Name.BeforeExtra
	}
	if array, ok := n.Value.Value.(*hujson.Array); ok && i < len(array.Elements) {
		return &array.Elements[i].BeforeExtra
	}
	return n.tail()
}

// tail is the space and comments before the closing bracket.
func (n node) tail() *hujson.Extra {
	if object, ok := n.Value.Value.(*hujson.Object); ok {
		return &object.AfterExtra
	}
	return &n.Value.Value.(*hujson.Array).AfterExtra
}

// isEmpty is true of an object or array with neither entries nor comments.
func (n node) isEmpty() bool {
	_, values := n.entries()
	return len(values) == 0 && len(bytes.TrimSpace(*n.tail())) == 0
}

// plain is the value as compact, standard JSON.
func (n node) plain() []byte {
	value := n.Clone()
	value.Minimize()
	return value.Pack()
}

// encode lays a value out as an entry of n.
func (n node) encode(value any) *hujson.Value {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.Repeat(n.step, n.depth+1), n.step)
	failed := encoder.Encode(value)
	parsed, err := hujson.Parse(bytes.TrimSpace(text.Bytes()))
	if err = cmp.Or(failed, err); err != nil {
		panic(err) // The values are this package's own.
	}
	return &parsed
}

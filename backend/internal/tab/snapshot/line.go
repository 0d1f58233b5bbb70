// Package snapshot turns a tab's accessibility tree into lines with refs. It
// fetches only what a reply's budget can show, and tells what changed since.
package snapshot

import (
	"slices"
	"strings"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
)

const (
	// Deeper lines are not indented further, so that nesting cannot eat the budget.
	maxIndent = 12
	// refWidth is the room that a line leaves for "[e1234567] ".
	refWidth = 11

	stateFocused   = "focused"
	stateClickable = "clickable"
	stateDraggable = "draggable"
	// stateGuessed marks a field's name as taken from the text beside it or its column's header.
	stateGuessed = "guessed"
)

// key identifies a line's node. Node ids alone repeat across processes.
type key struct {
	loader string
	node   page.Node
}

// trail is the path from a read's root down to a node.
type trail struct {
	parent *trail
	key
}

// steps lists the trail from the top.
func (t *trail) steps() []key {
	var steps []key
	for ; t != nil; t = t.parent {
		steps = append(steps, t.key)
	}
	slices.Reverse(steps)
	return steps
}

// item is the row or list entry that a line belongs to.
type item struct {
	outer *item
	node  page.Node
	// certain is set when the role says that it is one of many; a plain wrapper may not be an item at all.
	certain bool
	// label is the text that distinguishes it from its siblings, and labelled is the line with that text.
	label    string
	labelled key
}

// Line is one node as an agent sees it.
type Line struct {
	Role   string
	Name   string
	Value  string
	States []string

	key   key
	depth int
	// start is where a read must begin for this line to come first.
	start *trail
	item  *item
	// called is the start of the text in a clickable container, by which flows know it.
	called string
	// run is set for a piece of text that shares its element with other lines.
	run bool
	// cells are the plain texts of a row that Name joins. Card is set when this is the row's own line, and follows on the
	// lines below that, which no reply separates from it.
	cells         []string
	card, follows bool
	// icon is set for a picture that is data.
	icon bool
	// terse is set when its guessed name is in the row's line above it.
	terse bool
	// collapsed is set for a landmark that is shown without its content.
	collapsed bool
	// repeats counts the equal lines after this one that are left out.
	repeats int
}

// bare reports whether the line is only a role.
func (l Line) bare() bool { return l.Name == "" && l.Value == "" && len(l.States) == 0 }

// Has reports whether the line shows a state.
func (l Line) Has(state string) bool { return slices.Contains(l.States, state) }

// String is the line without its ref.
func (l Line) String() string {
	var b strings.Builder
	b.WriteString(l.Role)
	if l.Name != "" {
		b.WriteString(" " + quote.Text(l.Name))
	}
	if l.Value != "" {
		b.WriteString(" = " + quote.Text(l.Value))
	}
	for _, state := range l.States {
		b.WriteString(" " + state)
	}
	return b.String()
}

// operable reports whether the line describes something that can be acted on.
func (l Line) operable() bool {
	how := treatments[l.Role]
	isControl := (how == control || how == field || among(l.Role, script.ListRoles)) && !among(l.Role, "heading image")
	return isControl || l.Has(stateClickable) || l.Has(stateDraggable)
}

// onlyRepeats reports whether the line wraps a control and adds nothing to it, as a web component's host does.
func (l Line) onlyRepeats(inner Line) bool {
	stateless := !slices.ContainsFunc(l.States, func(state string) bool { return state != stateClickable && !inner.Has(state) })
	return l.Role == roleGeneric && stateless && l.Name == inner.Name && treatments[inner.Role] == control &&
		!among(inner.Role, "heading image")
}

func (l Line) indent() string { return strings.Repeat("  ", min(l.depth, maxIndent)) }

func (l Line) cost() int { return len(l.indent()) + refWidth + quote.Length(l.inPlace().String()) + 1 }

// inPlace is the line as it is written below its row.
func (l Line) inPlace() Line {
	if l.terse {
		l.Name, l.States = "", slices.DeleteFunc(slices.Clone(l.States), func(state string) bool { return state == stateGuessed })
	}
	return l
}

func costOf(lines []Line) (cost int) {
	for _, line := range lines {
		cost += line.cost()
	}
	return cost
}

// unfocused is the line's text without its focus state.
func (l Line) unfocused() string {
	l.States = slices.DeleteFunc(slices.Clone(l.States), func(state string) bool { return state == stateFocused })
	return l.String()
}

// context returns the nearest item that another line names, or nil.
func (l Line) context() *item {
	for it := l.item; it != nil; it = it.outer {
		if it.label == "" {
			continue
		}
		if it.labelled == l.key {
			return nil
		}
		return it
	}
	return nil
}

// meaning is what an agent goes by when it chooses a line.
func (l Line) meaning() string {
	meaning := l.Role + " " + l.Name
	if it := l.context(); it != nil {
		meaning += "\x00" + it.label
	}
	return meaning
}

// fit returns how many of the lines fit in budget; the first always does.
func fit(lines []Line, budget int) int {
	for i, line := range lines {
		if budget -= line.cost(); budget < 0 && i > 0 {
			return rowStart(lines, i)
		}
	}
	return len(lines)
}

// rowStart moves a cut back to the start of the row that it would split, unless that is the first.
func rowStart(lines []Line, cut int) int {
	for at := cut; at > 0; at-- {
		if !lines[at].follows {
			return at
		}
	}
	return cut
}

// warningsIn returns the alerts and dialogs with their content, and the invalid fields.
func warningsIn(lines []Line) []Line { return linesWithin(lines, "alert alertdialog dialog") }

// linesWithin returns the lines of some roles with their content, and the invalid fields.
func linesWithin(lines []Line, roles string) (warnings []Line) {
	within := -1
	for _, line := range lines {
		if line.depth <= within {
			within = -1
		}
		switch {
		case within < 0 && among(line.Role, roles):
			within, line.depth = line.depth, 0
		case within >= 0:
			line.depth -= within
		case line.Has("invalid"):
			line.depth = 0
		default:
			continue
		}
		warnings = append(warnings, line)
	}
	return warnings
}

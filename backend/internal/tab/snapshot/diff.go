package snapshot

import (
	"fmt"
	"slices"
	"sort"
	"strings"
)

type mark string

const (
	added   mark = "+"
	removed mark = "-"
	altered mark = "~"
)

// edit is one line of a diff.
type edit struct {
	mark mark
	line Line
	// after is the line that an added or moved one follows; zero at the top.
	after key
	moved bool
	// was is an altered line as it was before, if that is known.
	was *Line
}

// focusOnly reports whether the line only gained or lost focus.
func (e edit) focusOnly() bool { return e.was != nil && e.was.unfocused() == e.line.unfocused() }

// valueOnly reports whether the line changed in its value or focus alone.
func (e edit) valueOnly() bool {
	if e.was == nil {
		return false
	}
	was, now := *e.was, e.line
	was.Value, now.Value = "", ""
	was.States, now.States = withoutValueStates(was.States), withoutValueStates(now.States)
	return was.unfocused() == now.unfocused()
}

// withoutValueStates drops the states that come and go with a field's content.
func withoutValueStates(states []string) []string {
	return slices.DeleteFunc(slices.Clone(states), func(state string) bool {
		return strings.HasPrefix(state, "placeholder=") || strings.HasPrefix(state, "scroll") || state == "partial"
	})
}

// changedPart leaves out the lines at the start and the end of a long value that it shares with the old one.
func changedPart(old, now string) string {
	const worthLeavingOut = 3
	was, is := strings.Split(old, "\n"), strings.Split(now, "\n")
	head, tail := 0, 0
	for head < min(len(was), len(is)) && was[head] == is[head] {
		head++
	}
	for tail < min(len(was), len(is))-head && was[len(was)-1-tail] == is[len(is)-1-tail] {
		tail++
	}
	if tail >= worthLeavingOut {
		is = append(is[:len(is)-tail], fmt.Sprintf("… (%d lines as before)", tail))
	}
	if head >= worthLeavingOut {
		is = slices.Replace(is, 0, head, fmt.Sprintf("… (%d lines as before)", head))
	}
	return strings.Join(is, "\n")
}

// diff lists the edits that turn old into current: removals first, then the rest in the new order.
func diff(old, current []Line) []edit {
	was, is := keysOf(old), keysOf(current)
	var edits []edit
	for _, line := range old {
		if _, kept := is[line.key]; !kept {
			edits = append(edits, edit{mark: removed, line: line})
		}
	}
	var order []int
	for _, line := range current {
		if index, kept := was[line.key]; kept {
			order = append(order, index)
		}
	}
	stayed := longestRising(order)
	var after key
	for _, line := range current {
		index, kept := was[line.key]
		switch {
		case !kept:
			edits = append(edits, edit{mark: added, line: line, after: after})
		case !stayed[index]:
			edits = append(edits, edit{mark: altered, line: line, after: after, moved: true})
		case old[index].String() != line.String():
			edits = append(edits, edit{mark: altered, line: line, was: &old[index]})
		}
		after = line.key
	}
	return edits
}

// longestRising returns the values of a longest increasing subsequence: the lines that need not move.
func longestRising(values []int) map[int]bool {
	var tails []int
	previous := make([]int, len(values))
	for i, value := range values {
		length := sort.Search(len(tails), func(j int) bool { return values[tails[j]] >= value })
		if previous[i] = -1; length > 0 {
			previous[i] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, i)
		}
		tails[length] = i
	}
	rising := make(map[int]bool, len(tails))
	if len(tails) > 0 {
		for i := tails[len(tails)-1]; i >= 0; i = previous[i] {
			rising[values[i]] = true
		}
	}
	return rising
}

package snapshot

import (
	"slices"
)

const (
	maxRepeats = 8
	// keptAlone are the roles that are meaningful even around a single child.
	keptAlone = "table grid treegrid tree menu tablist dialog alertdialog alert status log timer tooltip listbox combobox canvas"
)

// fold drops the line at index when it says nothing, or merges its only text into it.
func (b *builder) fold(index int, line Line, how treatment) {
	if how == transparent {
		only := b.lines[index:]
		if len(only) == 1 && line.key.node > 0 && (only[0].run || only[0].Role == roleText && line.Role != roleGeneric) {
			text := only[0]
			text.key, text.start, text.item, text.run = line.key, line.start, line.item, false
			if line.Role == "paragraph" {
				text.Role = line.Role
			}
			b.replace(index, text)
		}
		return
	}
	line = b.lines[index]
	below := b.lines[index+1:]
	switch {
	case how != container && how != wrapper || line.Role == roleIframe:
	case len(below) == 1 && among(below[0].Role, "text paragraph") && (line.Name == "" || line.Name == below[0].Name):
		line.Name, line.cells = below[0].Name, below[0].cells
		b.replace(index, line)
	case len(below) == 0 && line.bare() && !isCell(line.Role) && !among(line.Role, "listbox combobox canvas"):
		b.replace(index)
	case len(below) == 1 && line.onlyRepeats(below[0]), line.onlyWraps(below):
		b.replace(index, raised(below)...)
	case len(below) > 1 && isOneChild(below) && below[0].bare() && among(below[0].Role, "list group"):
		b.replace(index+1, raised(below[1:])...)
	case len(below) > 1 && line.Name != "" && slices.ContainsFunc(below, line.isCaption):
		b.replace(index+1, slices.DeleteFunc(slices.Clone(below), line.isCaption)...)
	case among(line.Role, "cell columnheader rowheader") && line.Name == "":
		b.joinParts(index)
	}
}

// countRepeat drops the line at index if it only continues a run of equal ones without a role, such as a chart's squares.
func (b *builder) countRepeat(index int) {
	if index < maxRepeats || index != len(b.lines)-1 || b.lines[index].Role != roleGeneric {
		return
	}
	line := b.lines[index]
	if !slices.ContainsFunc(b.lines[index-maxRepeats:index], func(l Line) bool {
		return l.depth != line.depth || l.String() != line.String()
	}) {
		b.replace(index)
		b.lines[index-1].repeats++
	}
}

// onlyWraps reports whether the line adds nothing to its one child.
// A landmark around several lines stays, so that it can be collapsed.
func (l Line) onlyWraps(below []Line) bool {
	return l.bare() && isOneChild(below) && !among(l.Role, keptAlone) &&
		(len(below) == 1 || !isLandmark(l.Role) && l.Role != "main")
}

func isOneChild(below []Line) bool {
	return len(below) > 0 && !slices.ContainsFunc(below[1:], func(l Line) bool { return l.depth <= below[0].depth })
}

// raised returns the lines outdented by one level.
func raised(lines []Line) []Line {
	lines = slices.Clone(lines)
	for i := range lines {
		lines[i].depth--
	}
	return lines
}

// isCaption reports whether a line only spells out this one's name.
func (l Line) isCaption(inner Line) bool {
	return inner.Name == l.Name && inner.depth == l.depth+1 && len(inner.States) == 0 &&
		among(inner.Role, "text caption paragraph")
}

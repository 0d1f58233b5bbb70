package snapshot

import (
	"slices"
	"strings"
	"unicode"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/page"
)

const (
	cellSeparator = " | "
	maxRepeats    = 8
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
		line.Name = below[0].Name
		b.replace(index, line)
	case len(below) == 0 && line.bare() && !isCell(line.Role) && !among(line.Role, "listbox combobox canvas"):
		b.replace(index)
	case len(below) == 1 && line.onlyRepeats(below[0]), line.onlyWraps(below):
		b.replace(index, raised(below)...)
	case len(below) > 1 && isOneChild(below) && below[0].bare() && among(below[0].Role, "list group"):
		b.replace(index+1, raised(below[1:])...)
	case len(below) > 1 && line.Name != "" && below[0].Name == line.Name && among(below[0].Role, "text caption"):
		b.replace(index, append([]Line{line}, below[1:]...)...)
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

// joinCells joins each run of plain cells in a row into one line; a row of only plain cells becomes a single line.
// Columns gives each cell's column, in a table with merged cells.
func (b *builder) joinCells(index int, columns map[page.Node]int) {
	row, below := b.lines[index], b.lines[index+1:]
	lines := []Line{row}
	next := 0
	for i, line := range below {
		isChild := line.depth == row.depth+1
		if !isChild || !line.isPlainCell() || i+1 < len(below) && below[i+1].depth > line.depth {
			lines = append(lines, line)
			if isChild {
				next++
			}
			continue
		}
		column := max(columns[line.key.node], next)
		texts := append(make([]string, column-next), line.Name)
		next = column + 1
		if last := &lines[len(lines)-1]; last.cells != nil && len(last.Name)+len(line.Name) <= b.lineLimit {
			last.setCells(append(last.cells, texts...))
			last.run = true
		} else {
			line.setCells(texts)
			lines = append(lines, line)
		}
	}
	if len(lines) == 2 && lines[1].cells != nil && row.Name == "" {
		row.setCells(lines[1].cells)
		lines = []Line{row}
	}
	b.replace(index, lines...)
}

// isPlainCell leaves out a grid's cells, which can be selected and edited.
func (l Line) isPlainCell() bool {
	return among(l.Role, "cell columnheader rowheader") && len(l.States) == 0 && !strings.Contains(l.Name, "|")
}

func (l *Line) setCells(cells []string) {
	l.cells, l.Name = cells, strings.TrimSpace(strings.Join(cells, cellSeparator))
}

// labelOf picks the line that names an item: its first words, or failing that its first number.
func labelOf(lines []Line) (label string, line key) {
	for _, candidate := range lines[:min(len(lines), itemLines)] {
		texts := candidate.cells
		if texts == nil && namesItem(candidate.Role) {
			texts = []string{candidate.Name}
		}
		for _, text := range texts {
			worded := strings.ContainsFunc(text, unicode.IsLetter)
			if worded || label == "" && text != "" {
				label, line = quote.Head(text, 80), candidate.key
			}
			if worded {
				return label, line
			}
		}
	}
	return label, line
}

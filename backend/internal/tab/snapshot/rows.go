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
	// partSeparator joins the texts of one cell.
	partSeparator = "; "
	// A longer paragraph is prose, and keeps its own line.
	longestPiece = 160
)

// joinRow makes one line of each run of plain cells or texts in a row or card, and a lone run becomes the row's own name.
// Head is the row's line, which is at index unless the row is transparent. Columns gives each cell's column, in a table
// with merged cells.
func (b *builder) joinRow(index int, head Line, how treatment, columns map[page.Node]int) {
	below, depth := b.lines[index:], head.depth
	if how != transparent {
		below, depth = below[1:], depth+1
	}
	lines := b.joinRuns(below, depth, head.Role == roleRow, columns)
	at := slices.IndexFunc(lines, func(l Line) bool { return namesItem(l.Role) || l.cells != nil || l.depth > depth })
	switch {
	case at >= 0 && head.takesName(lines, at):
		head.setCells(lines[at].cells)
		head.card = true
		if how == transparent {
			head.Role = roleText
		}
		lines = slices.Delete(lines, at, at+1)
		for i := range lines {
			own := &lines[i]
			own.depth, own.follows = own.depth-depth+head.depth+1, true
			own.terse = own.Has(stateGuessed) && among(own.Role, "checkbox radio") && strings.Contains(head.Name, own.Name)
		}
		b.replace(index, append([]Line{head}, lines...)...)
	case how == transparent:
		b.replace(index, lines...)
	default:
		b.replace(index+1, lines...)
	}
}

// takesName reports whether the line at an index is all of a row's plain text, and is worth moving up to the row.
func (l Line) takesName(below []Line, at int) bool {
	run, after := below[at], below[at+1:]
	switch {
	case run.cells == nil || run.card || run.depth > below[0].depth || len(after) > 0 && after[0].depth > run.depth,
		slices.ContainsFunc(after, func(other Line) bool { return other.cells != nil || isCell(other.Role) }),
		!strings.Contains(compact(strings.Join(run.cells, "")), compact(l.Name)):
		return false
	case l.Role == roleRow && l.called == "" && at == 0:
		return len(after) == 0 // Cells that lead the row stay in line with the controls in its later columns.
	}
	return len(run.cells) > 1 || l.called != ""
}

func (b *builder) joinRuns(below []Line, depth int, inTable bool, columns map[page.Node]int) (lines []Line) {
	next, joins := 0, false
	for i, line := range below {
		isChild := line.depth == depth
		if !isChild || !line.isPlain() || i+1 < len(below) && below[i+1].depth > line.depth {
			lines, joins = append(lines, line), false
			if isChild {
				next++
			}
			continue
		}
		column := next
		if inTable {
			column = max(columns[line.key.node], next)
		}
		texts := append(make([]string, column-next), line.piece())
		next = column + 1
		if last := len(lines) - 1; joins && len(lines[last].Name)+len(line.Name) <= b.lineLimit {
			lines[last].setCells(append(lines[last].cells, texts...))
			lines[last].run = true
		} else {
			if line.setCells(texts); line.icon {
				line.Role = roleText
			}
			lines, joins = append(lines, line), true
		}
	}
	return lines
}

// isPlain reports whether a line is only text. A grid's cells are not, since they can be selected and edited.
func (l Line) isPlain() bool {
	isText := l.icon || l.Role == roleText && !strings.Contains(l.Name, "\n") ||
		l.Role == "paragraph" && quote.Length(l.Name) <= longestPiece
	return (isText || among(l.Role, "cell columnheader rowheader")) && len(l.States) == 0 && !strings.Contains(l.Name, "|")
}

// piece is a plain line's part of a joined one. An icon's name is in brackets, since the page does not spell it out.
func (l Line) piece() string {
	if l.icon && l.cells == nil {
		return "[" + l.Name + "]"
	}
	return l.Name
}

func (l *Line) setCells(cells []string) {
	l.cells, l.Name = cells, strings.TrimSpace(strings.Join(cells, cellSeparator))
}

// joinParts makes a cell that has only short texts a plain one.
func (b *builder) joinParts(index int) {
	cell, below := b.lines[index], b.lines[index+1:]
	var parts []string
	for _, line := range below {
		if !line.isPlain() || isCell(line.Role) {
			return
		}
		parts = append(parts, line.piece())
	}
	if cell.Name = strings.Join(parts, partSeparator); len(parts) > 1 && len(cell.Name) <= b.lineLimit {
		b.replace(index, cell)
	}
}

// labelOf picks the line that names an item: its first words, or failing that its first number.
func labelOf(lines []Line) (label string, line key) {
	for _, candidate := range lines[:min(len(lines), itemLines)] {
		texts := candidate.cells
		if texts == nil && namesItem(candidate.Role) {
			texts = []string{candidate.Name}
		}
		for _, text := range texts {
			if strings.HasPrefix(text, "[") && len(texts) > 1 {
				continue // An icon is a state, which may change.
			}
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

// upToEllipsis cuts a text at the end of the word in which a style has cut it.
func upToEllipsis(text string, shown int) string {
	head := quote.Head(text, shown)
	if end := strings.IndexFunc(text[len(head):], unicode.IsSpace); end >= 0 {
		return text[:len(head)+end] + "…"
	}
	return text
}

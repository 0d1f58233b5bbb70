package pdf

import "strings"

const cellEdge = " | "

// MaskRow masks each cell that is a secret by the label in the cell before it, as in a form of several columns.
func MaskRow(cells []string, mask func(string) string) {
	if across := strings.Join(cells, " "); mask(across) == across {
		return
	}
	label := ""
	for i, cell := range cells {
		if cell == "" {
			continue
		}
		if masked, kept := strings.CutPrefix(mask(label+" "+cell), mask(label)+" "); kept {
			cells[i] = masked
		}
		label = cell
	}
}

func maskPage(text string, mask func(string) string) string {
	if across := strings.ReplaceAll(text, cellEdge, " "); across == text || mask(across) == across {
		return mask(text)
	}
	lines := strings.Split(mask(text), "\n")
	for i, line := range lines {
		cells := strings.Split(line, cellEdge)
		MaskRow(cells, mask)
		lines[i] = strings.Join(cells, cellEdge)
	}
	return strings.Join(lines, "\n")
}

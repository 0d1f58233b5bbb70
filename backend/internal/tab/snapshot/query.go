package snapshot

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/formats/reading"
)

const (
	// placesPerQuery is how many matches one reply reads.
	placesPerQuery = 40
	// A match is shown with its whole row or block when that is no longer than this.
	briefPlace = 500
	// excerptLimit is the most that a match shows of a long text.
	excerptLimit = 300
)

// Query returns the lines that contain a text, anywhere in the tab, each with the controls of its row.
func (v *View) Query(ctx context.Context, text string, o Options) (string, error) {
	r := v.reader(o)
	r.match, r.uncut = reading.Pattern(text), true
	r.textLimit = min(r.textLimit, excerptLimit)
	skip := 0
	if o.Offset != nil {
		skip = *o.Offset
	}
	_, covered, silent, err := v.covered(ctx, o)
	if err != nil {
		return "", err
	}
	roots, total, err := r.places(ctx, covered, text, skip)
	if err != nil {
		return "", err
	}
	unsearched, err := v.partialEditors(ctx, covered)
	if err != nil {
		return "", err
	}
	passages, err := r.each(ctx, roots, lineBudget)
	if err != nil {
		return "", err
	}

	var lines []Line
	room, taken := o.Budget-(2+len(unsearched))*noteRoom, 0
	for i, p := range passages {
		listed := keysOf(lines)
		found := slices.DeleteFunc(r.matching(p.lines, roots[i].tree.isCard(roots[i].node)), func(l Line) bool {
			_, twice := listed[l.key]
			return twice
		})
		if shown := fit(found, room); shown < len(found) || len(found) > 0 && found[0].cost() > room {
			if taken > 0 {
				break
			}
			found = found[:shown]
		}
		room -= costOf(found)
		lines, taken = append(lines, found...), taken+1
	}

	parts := []string{fmt.Sprintf("No match for %s.", quote.Text(text))}
	if len(lines) > 0 {
		parts[0] = v.showAll(lines)
	} else if skip+taken < total {
		parts[0] = "No visible match so far."
	}
	if rest := total - skip - taken; rest > 0 {
		parts = append(parts, fmt.Sprintf("… up to %d more matches: offset=%d, or a closer query", rest, skip+taken))
	}
	if silent > 0 {
		parts = append(parts, fmt.Sprintf("… %d frames did not answer and were not searched", silent))
	}
	if r.usedDOM() {
		parts = append(parts, fallbackNote)
	}
	return strings.Join(slices.Concat(parts, unsearched, r.leftOutNote()), "\n"), nil
}

func (r *reader) places(ctx context.Context, parts []part, text string, skip int) (roots []root, total int, err error) {
	for _, within := range parts {
		d := within.document
		found, err := d.Engine().FindText(ctx, text, max(0, skip-total), placesPerQuery-len(roots), within.nodes...)
		var more []root
		if err == nil {
			more, err = r.rootsAt(ctx, d, regionBudget, found.Places...)
		}
		if err != nil && (d.Frame.Parent == nil || !Changing(err)) {
			return nil, 0, err
		}
		roots, total = append(roots, more...), total+found.Total
	}
	return roots, total, nil
}

// matching keeps all the lines of a row or a short passage, and only the matching lines of a long one.
func (r *reader) matching(lines []Line, isRow bool) []Line {
	var hits []Line
	var whole strings.Builder
	for _, line := range lines {
		whole.WriteString(line.Name + " ")
		if r.match.MatchString(line.Name + " " + line.Value + " " + strings.Join(line.States, " ")) {
			line.depth = 0
			hits = append(hits, line)
		}
	}
	// The text may run across lines, as it does through a link.
	across := len(hits) == 0 && r.match.MatchString(whole.String())
	if len(hits) > 0 && (isRow || costOf(lines) <= briefPlace) || across {
		return lines[:fit(lines, 3*briefPlace)]
	}
	return hits
}

package snapshot

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// worthCollapsing is the size below which a landmark is shown whole, since opening it would cost a call.
const worthCollapsing = 250

// landmarks are the headers, sidebars and footers of one site, each as the agent last saw it.
type landmarks struct {
	site string
	seen map[string]string
}

// landmark is a range of a window's lines.
type landmark struct {
	// name distinguishes it from the page's other landmarks, and content is all of its text.
	name, content string
	from, to      int
}

// landmarksIn returns the outermost landmarks that a window shows to the end.
func landmarksIn(w *window) (found []landmark) {
	counts := map[string]int{}
	for from := 0; from < len(w.lines); from++ {
		head := w.lines[from]
		if !isLandmark(head.Role) || head.key.loader != head.start.steps()[0].loader {
			continue
		}
		to := from + 1
		var content strings.Builder
		for ; to < len(w.lines) && w.lines[to].depth > head.depth; to++ {
			fmt.Fprintln(&content, w.lines[to].depth-head.depth, w.lines[to].unfocused())
		}
		if to == len(w.lines) && w.next != nil && w.next.depth > head.depth {
			break
		}
		name := head.unfocused()
		counts[name]++
		found = append(found, landmark{fmt.Sprint(name, counts[name]), content.String(), from, to})
		from = to - 1
	}
	return found
}

// visit forgets the landmarks of any other site.
func (l *landmarks) visit(address string) {
	site := address
	if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
		site = parsed.Scheme + "://" + parsed.Host
	}
	if site != l.site || len(l.seen) > 50 {
		l.site, l.seen = site, map[string]string{}
	}
}

// size is about the room that the landmarks would take in a reply.
func (l *landmarks) size() (size int) {
	for _, content := range l.seen {
		size += len(content) + strings.Count(content, "\n")*(refWidth+4)
	}
	return size
}

func (l *landmarks) remember(w *window) {
	for _, shown := range landmarksIn(w) {
		l.seen[shown.name] = shown.content
	}
}

// forgetChanged is called after a diff, when the agent has seen only parts of the new content.
func (l *landmarks) forgetChanged(w *window) {
	for _, now := range landmarksIn(w) {
		if l.seen[now.name] != now.content {
			delete(l.seen, now.name)
		}
	}
}

// collapse returns the lines to show of a window, with one for each unchanged landmark, and cuts the window to what then fits.
func (l *landmarks) collapse(w *window, budget int) (shown []Line) {
	unchanged := slices.DeleteFunc(landmarksIn(w), func(now landmark) bool {
		return l.seen[now.name] != now.content || costOf(w.lines[now.from:now.to]) < worthCollapsing
	})
	budget -= costOf(w.overlays)
	for at := 0; at < len(w.lines); {
		line, next := w.lines[at], at+1
		if len(unchanged) > 0 && unchanged[0].from == at {
			line.collapsed, next, unchanged = true, unchanged[0].to, unchanged[1:]
			budget -= len(collapsedNote)
		}
		if budget -= line.cost(); budget < 0 && at > 0 {
			end := rowStart(w.lines, at)
			w.lines, w.next, shown = w.lines[:end], &w.lines[end], shown[:max(0, len(shown)-(at-end))]
			break
		}
		shown, at = append(shown, line), next
	}
	return shown
}

const collapsedNote = "… %s is unchanged: scope=%s opens it"

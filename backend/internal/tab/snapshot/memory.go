package snapshot

import (
	"context"
	"fmt"
	"strings"

	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/tab/page"
)

// maxRefs bounds what is remembered of one long-lived document; past it, the refs least recently seen expire.
const maxRefs = 20_000

// entry is what a ref stands for.
type entry struct {
	ref  string
	line Line
	// seen is the number of the latest read that showed it.
	seen int
	// redrawn is set when it has passed to another element since it was shown.
	redrawn bool
	// shown is the line as each agent last saw it, where that differs from line.
	shown map[*View]Line
}

// Memory stores the refs of one tab. Calls on a tab run one at a time, so it has no lock.
type Memory struct {
	refs   *Refs
	loader string
	reads  int
	byRef  map[string]*entry
	byKey  map[key]*entry
	// retired keeps the refs of the document before this one.
	retired map[string]*entry
	views   map[string]*View
	// redraws is how far each document's redraws have been followed.
	redraws map[string]int
}

// View tracks what one agent has been shown of a tab, in order to compute diffs.
type View struct {
	memory    *Memory
	page      *page.Page
	redactor  *redact.Redactor
	window    *window
	landmarks landmarks
	// unseen is set from a brief reply until the next snapshot, and stale until the window has been read again.
	unseen, stale bool
	// warned is what the last brief reply found to warn of.
	warned []Line
	// offsets maps each offset that a reply has named to its exact position.
	offsets map[int]*trail
	// leftOut counts the hidden texts of the window. A diff says so only when there are more.
	leftOut int
	// texts are the names and values that have been written since TakeTexts.
	texts []string
}

// NewMemory returns the memory of a new tab.
func NewMemory(refs *Refs) *Memory { return &Memory{refs: refs, views: map[string]*View{}} }

// View returns an agent's view of the tab's page.
func (m *Memory) View(agent string, p *page.Page, redactor *redact.Redactor) *View {
	v := m.views[agent]
	if v == nil {
		// A tab has one agent at a time, and a few readers at most.
		if len(m.views) >= 16 {
			clear(m.views)
		}
		v = &View{memory: m, redactor: redactor, offsets: map[int]*trail{}}
		m.views[agent] = v
	}
	v.page, v.texts = p, nil
	return v
}

// Page is the page that the view reads.
func (v *View) Page() *page.Page { return v.page }

// main returns the top document, and retires the refs of any earlier one.
func (v *View) main(ctx context.Context) (*page.Document, error) {
	d, err := v.page.Main(ctx)
	if err != nil {
		return nil, err
	}
	if m := v.memory; m.loader != d.Loader {
		m.loader, m.retired = d.Loader, m.byRef
		m.byRef, m.byKey, m.redraws = map[string]*entry{}, map[key]*entry{}, map[string]int{}
		for _, other := range m.views {
			other.window = nil
			clear(other.offsets)
		}
		v.window = nil
	}
	v.landmarks.visit(d.URL)
	return d, nil
}

func (v *View) document(loader string) *page.Document {
	for _, d := range v.page.Documents() {
		if d.Loader == loader {
			return d
		}
	}
	return nil
}

// know gives a line its ref, minting one the first time, without showing it to the agent.
func (v *View) know(line Line) *entry {
	m := v.memory
	e := m.byKey[line.key]
	if e == nil {
		e = &entry{ref: m.refs.next(), line: line}
		m.byKey[line.key], m.byRef[e.ref] = e, e
	}
	e.seen = m.reads
	return e
}

// show writes a line with its ref, and records that the agent has seen it in this state.
func (v *View) show(line Line) string { return "[" + v.noteShown(line) + "] " + line.String() }

func (v *View) noteShown(line Line) (ref string) {
	e := v.know(line)
	if len(v.memory.views) > 1 && e.line.meaning() != line.meaning() {
		for _, other := range v.memory.views {
			if _, kept := e.shown[other]; !kept && other != v {
				if e.shown == nil {
					e.shown = map[*View]Line{}
				}
				e.shown[other] = e.line
			}
		}
	}
	delete(e.shown, v)
	e.line, e.redrawn, v.texts = line, false, append(v.texts, line.Name, line.Value)
	return e.ref
}

// TakeTexts returns the names and values of the lines that were written since it was last called, in order.
func (v *View) TakeTexts() (texts []string) {
	texts, v.texts = v.texts, nil
	return texts
}

// lastShown is the entry's line as this agent last saw it.
func (v *View) lastShown(e *entry) Line {
	if line, ok := e.shown[v]; ok {
		return line
	}
	return e.line
}

// showAll writes lines as one read, one to a row.
func (v *View) showAll(lines []Line) string {
	v.memory.beginRead()
	rows := make([]string, len(lines))
	for i, line := range lines {
		if line.collapsed {
			rows[i] = line.indent() + fmt.Sprintf(collapsedNote, line, v.noteShown(line))
		} else {
			rows[i] = line.indent() + "[" + v.noteShown(line) + "] " + line.inPlace().String()
		}
		if line.repeats > 0 {
			rows[i] += fmt.Sprintf("\n%s… and %d more like it: use index, or x and y", line.indent(), line.repeats)
		}
	}
	return strings.Join(rows, "\n")
}

func (m *Memory) beginRead() {
	m.reads++
	for age := 64; len(m.byRef) > maxRefs && age > 0; age /= 2 {
		for ref, e := range m.byRef {
			if m.reads-e.seen > age {
				delete(m.byRef, ref)
				if m.byKey[e.line.key] == e {
					delete(m.byKey, e.line.key)
				}
			}
		}
	}
}

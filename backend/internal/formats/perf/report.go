package perf

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"pillion/backend/internal/chrome/cdp"
)

const (
	longTask = 50
	// Shifts count together while they are less than shiftGap apart, for at most shiftWindow.
	shiftGap, shiftWindow = 1000, 5000
	// INP leaves out one worst interaction in this many.
	interactionsPerOutlier = 50
)

// Report is what a trace says of one top frame.
// If that navigated, the paints, shifts and requests are those of its last document.
type Report struct {
	Navigated bool
	// FCP and LCP count from the start of the navigation, and are 0 without one.
	FCP float64
	LCP Paint
	CLS float64
	// Moved is what shifted in the worst run of shifts, worst first.
	Moved []Move
	// INP is zero if Interactions is zero.
	INP          Interaction
	Interactions int
	// Tasks are the long ones, longest first. They start from the navigation, or else from the start of the trace.
	Tasks []Task
	// Blocking are the requests that delayed the first paint, slowest first.
	Blocking []Blocker
}

// Paint is the drawing of an element.
type Paint struct {
	Time float64
	Node cdp.BackendNodeID
}

// Move is one element's part in a layout shift, in pixels of the screen.
type Move struct {
	Node        cdp.BackendNodeID
	Right, Down float64
	// At has the same time origin as a task's Start.
	At     float64
	weight float64
}

// Interaction is a click, tap or key press, until the next paint.
type Interaction struct {
	Type string
	// Node is 0 if its document has gone.
	Node cdp.BackendNodeID
	// Delay is the part of Duration before the handlers ran, and Handlers is the time that they took.
	Duration, Delay, Handlers float64
}

// Blocker is a render-blocking request. Its Duration is 0 if it had not ended.
type Blocker struct {
	URL      string
	Duration float64
}

// reading is a trace as seen from one frame.
type reading struct {
	trace
	frame string
	// zero is when the frame's last navigation started, or else the trace. committed is when its document committed.
	zero, committed float64
}

// Read sums up a trace for the top frame with this id.
func Read(data []byte, frame string) (report Report, err error) {
	r := reading{frame: frame}
	if r.trace, err = parse(data); err != nil {
		return report, err
	}
	if tasks := r.trace["RunTask"]; len(tasks) > 0 {
		r.zero = tasks[0].start()
	}
	for _, e := range r.trace["navigationStart"] {
		if data, of := dataOf[struct {
			URL string `json:"documentLoaderURL"`
		}](e); of == frame && data.URL != "" {
			r.zero, report.Navigated = e.start(), true
		}
	}
	if commits := r.own("CommitLoad"); len(commits) > 0 {
		r.committed = commits[len(commits)-1].start()
	}
	if report.Navigated {
		report.FCP, report.LCP = r.paints()
		report.Blocking = r.blockers()
	}
	report.CLS, report.Moved = r.shifts()
	report.INP, report.Interactions = r.interactions()
	report.Tasks = r.longTasks()
	return report, nil
}

// own returns the events of a name that belong to the frame's last document.
func (r reading) own(name string) (events []event) {
	for _, e := range r.trace[name] {
		if _, frame := dataOf[struct{}](e); frame == r.frame && e.start() >= r.committed {
			events = append(events, e)
		}
	}
	return events
}

func (r reading) paints() (first float64, largest Paint) {
	for _, e := range r.own("firstContentfulPaint") {
		first = e.start() - r.zero
	}
	for _, e := range r.own("largestContentfulPaint::Candidate") {
		data, _ := dataOf[struct {
			Node cdp.BackendNodeID `json:"nodeId"`
		}](e)
		largest = Paint{e.start() - r.zero, data.Node}
	}
	return first, largest
}

type shift struct {
	Score      float64 `json:"score"`
	AfterInput bool    `json:"had_recent_input"`
	Nodes      []struct {
		ID cdp.BackendNodeID `json:"node_id"`
		// Old and New are x, y, width and height.
		Old [4]float64 `json:"old_rect"`
		New [4]float64 `json:"new_rect"`
	} `json:"impacted_nodes"`
}

func (r reading) shifts() (worst float64, moved []Move) {
	var score, began, last float64
	var moves []Move
	for _, e := range r.own("LayoutShift") {
		s, _ := dataOf[shift](e)
		if s.AfterInput {
			continue
		}
		if score == 0 || e.start()-last >= shiftGap || e.start()-began >= shiftWindow {
			score, began, moves = 0, e.start(), nil
		}
		score, last = score+s.Score, e.start()
		for _, n := range s.Nodes {
			move := Move{Node: n.ID, At: e.start() - r.zero, weight: s.Score * max(n.Old[2]*n.Old[3], n.New[2]*n.New[3])}
			// The box of an element that is out of view is empty, and says nothing of its place.
			if n.Old[2] > 0 && n.New[2] > 0 {
				move.Right, move.Down = n.New[0]-n.Old[0], n.New[1]-n.Old[1]
			}
			if at := slices.IndexFunc(moves, func(m Move) bool { return m.Node == n.ID }); at >= 0 {
				moves[at].Right, moves[at].Down, moves[at].weight = moves[at].Right+move.Right, moves[at].Down+
					move.Down, moves[at].weight+move.weight
			} else {
				moves = append(moves, move)
			}
		}
		if score > worst {
			worst, moved = score, moves
		}
	}
	slices.SortStableFunc(moved, func(a, b Move) int { return cmp.Compare(b.weight, a.weight) })
	return worst, moved
}

type eventTiming struct {
	Interaction int               `json:"interactionId"`
	Type        string            `json:"type"`
	Node        cdp.BackendNodeID `json:"nodeId"`
	Duration    float64           `json:"duration"`
	Time        float64           `json:"timeStamp"`
	Start       float64           `json:"processingStart"`
	End         float64           `json:"processingEnd"`
}

func (r reading) interactions() (inp Interaction, count int) {
	type key struct {
		id      int
		present bool
	}
	all := map[key]Interaction{}
	for _, e := range r.trace["EventTiming"] {
		timing, frame := dataOf[eventTiming](e)
		if timing.Interaction == 0 || frame != r.frame {
			continue
		}
		id := key{timing.Interaction, e.start() >= r.committed}
		known := all[id]
		// An interaction is named after the event whose handlers took longest.
		if handlers := timing.End - timing.Start; known.Type == "" || handlers >= known.Handlers {
			if known.Type, known.Delay, known.Handlers = timing.Type, timing.Start-timing.Time, handlers; id.present {
				known.Node = cmp.Or(timing.Node, known.Node)
			}
		}
		known.Duration = max(known.Duration, timing.Duration)
		all[id] = known
	}
	if len(all) == 0 {
		return inp, 0
	}
	slowest := slices.SortedFunc(maps.Values(all), func(a, b Interaction) int { return cmp.Compare(b.Duration, a.Duration) })
	return slowest[len(all)/interactionsPerOutlier], len(all)
}

func (r reading) blockers() (blockers []Blocker) {
	type request struct {
		ID       string `json:"requestId"`
		URL      string `json:"url"`
		Blocking string `json:"renderBlocking"`
	}
	ended, late := map[string]float64{}, map[string]string{}
	for _, e := range r.trace["ResourceFinish"] {
		data, _ := dataOf[request](e)
		ended[data.ID] = e.start()
	}
	// A preloaded file is only found to block once the parser reaches it.
	for _, e := range r.trace["PreloadRenderBlockingStatusChange"] {
		data, _ := dataOf[request](e)
		late[data.ID] = data.Blocking
	}
	for _, e := range r.own("ResourceSendRequest") {
		if data, _ := dataOf[request](e); cmp.Or(late[data.ID], data.Blocking) == "blocking" {
			blockers = append(blockers, Blocker{data.URL, max(0, ended[data.ID]-e.start())})
		}
	}
	slices.SortStableFunc(blockers, func(a, b Blocker) int { return cmp.Compare(b.Duration, a.Duration) })
	return blockers
}

// longTasks leaves out those that are mostly not the page's work, such as Pillion's reading of it.
func (r reading) longTasks() (tasks []Task) {
	for on := range r.mainThreads(r.frame) {
		samples := r.samples(on)
		for _, e := range r.trace["RunTask"] {
			if e.thread() != on || e.end()-e.start() <= longTask {
				continue
			}
			task := Task{Start: e.start() - r.zero, Duration: e.end() - e.start()}
			scripts := 0.0
			for _, s := range samples[sort.Search(len(samples), func(i int) bool { return samples[i].at >= e.start() }):] {
				if s.at >= e.end() {
					break
				}
				if lasted := min(s.lasted, e.end()-s.at); s.node.inPage() {
					task.addScript(s.node, lasted)
					scripts += lasted
				}
			}
			task.Rendering = r.timeWithin(e, "UpdateLayoutTree", "Layout", "Paint")
			task.Parsing = max(0, r.timeWithin(e, "ParseHTML")-r.timeWithin(e, "EvaluateScript"))
			// On a busy machine, samples can be missing or lack their stack.
			if max(scripts, r.timeWithin(e, "EvaluateScript", "v8.evaluateModule", "FunctionCall"))+task.Rendering+
				task.Parsing >= task.Duration/2 {
				tasks = append(tasks, task)
			}
		}
	}
	slices.SortFunc(tasks, func(a, b Task) int { return cmp.Compare(b.Duration, a.Duration) })
	return tasks
}

// timeWithin adds up the events of these names inside a task, apart from those of Pillion's scripts.
func (r reading) timeWithin(task event, names ...string) (total float64) {
	for _, name := range names {
		events := r.trace[name]
		for _, e := range events[sort.Search(len(events), func(i int) bool { return events[i].Time >= task.Time }):] {
			if e.start() >= task.end() {
				break
			}
			if e.thread() == task.thread() && !isPillions(e) {
				total += e.end() - e.start()
			}
		}
	}
	return total
}

func isPillions(e event) bool {
	if e.Name != "EvaluateScript" && e.Name != "FunctionCall" {
		return false
	}
	script, _ := dataOf[struct {
		URL string `json:"url"`
	}](e)
	return script.URL == ""
}

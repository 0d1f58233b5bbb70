// Package perf reads Chromium's traces and CPU profiles for what made a page slow. All times are in milliseconds.
package perf

import (
	"cmp"
	"slices"

	"github.com/chromedp/cdproto/profiler"

	"pillion/backend/internal/formats/stack"
)

const maxDepth = 64

// sample is a moment of the main thread, and what ran until the next.
type sample struct {
	at, lasted float64
	node       *node
}

// node is a function in a profile's call tree.
type node struct {
	frame  stack.Frame
	caller *node
}

// frames lists the page's functions that were running, innermost first. Pillion's scripts and built-in functions have no address.
func (n *node) frames() (frames []stack.Frame) {
	for ; n != nil && len(frames) < maxDepth; n = n.caller {
		if n.frame.URL != "" {
			frames = append(frames, n.frame)
		}
	}
	return frames
}

func (n *node) within(matches func(stack.Frame) bool) bool {
	for ; n != nil; n = n.caller {
		if matches(n.frame) {
			return true
		}
	}
	return false
}

func (n *node) inPage() bool { return n.within(func(f stack.Frame) bool { return f.URL != "" }) }

// timed puts samples in order, and gives each the time until the next.
func timed(samples []sample) []sample {
	slices.SortStableFunc(samples, func(a, b sample) int { return cmp.Compare(a.at, b.at) })
	for i := 1; i < len(samples); i++ {
		samples[i-1].lasted = samples[i].at - samples[i-1].at
	}
	return samples
}

// Task is a period in which the page could not respond.
type Task struct {
	Start, Duration float64
	// Rendering is the part spent on style, layout and paint, and Parsing the part spent on HTML.
	Rendering, Parsing float64

	scripts map[*node]float64
}

func (t *Task) addScript(n *node, lasted float64) {
	if t.scripts == nil {
		t.scripts = map[*node]float64{}
	}
	t.scripts[n] += lasted
}

// Cost is the time that one function took.
type Cost struct {
	Frame stack.Frame
	Time  float64
}

// Functions says where a task's script time went, costliest first.
// Time in a library counts for the site's own function that called it.
func (t Task) Functions(sources func([]stack.Frame) []stack.Frame) (costs []Cost) {
	times := map[stack.Frame]float64{}
	for n, lasted := range t.scripts {
		times[stack.Own(sources(n.frames()))] += lasted
	}
	for frame, lasted := range times {
		costs = append(costs, Cost{frame, lasted})
	}
	slices.SortFunc(costs, func(a, b Cost) int {
		return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(a.Frame.Line, b.Frame.Line))
	})
	return costs
}

// Longest returns the longest run of the page's own scripts in a profile. The time in the given
// built-in functions is left out, because Pillion's breakpoints on them make them slow.
func Longest(profile *profiler.Profile, watched []string) (longest Task) {
	var run Task
	samples := samplesOf(profile)
	for i, s := range samples {
		switch {
		case s.node.frame.Function == "(garbage collector)":
		case s.node.within(func(f stack.Frame) bool { return f.URL == "" && slices.Contains(watched, f.Function) }):
		case s.node.inPage():
			run.addScript(s.node, s.lasted)
			if run.Duration += s.lasted; run.Duration > longest.Duration {
				longest = run
			}
		// A busy function is now and then sampled without its stack.
		case s.node.frame.Function == "(program)" && i > 0 && samples[i-1].node != s.node:
		default:
			run = Task{}
		}
	}
	return longest
}

func samplesOf(profile *profiler.Profile) (samples []sample) {
	nodes := map[int64]*node{}
	for _, n := range profile.Nodes {
		nodes[n.ID] = &node{frame: stack.Of(n.CallFrame)}
	}
	for _, n := range profile.Nodes {
		for _, child := range n.Children {
			nodes[child].caller = nodes[n.ID]
		}
	}
	at := 0.0
	for i, id := range profile.Samples[:min(len(profile.Samples), len(profile.TimeDeltas))] {
		at += float64(profile.TimeDeltas[i]) / 1000
		samples = append(samples, sample{at: at, node: nodes[id]})
	}
	return timed(samples)
}

package perf

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/chromedp/cdproto/runtime"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/formats/stack"
)

// event is one entry of a trace. Its times are in microseconds.
type event struct {
	Name     string  `json:"name"`
	Phase    string  `json:"ph"`
	Time     float64 `json:"ts"`
	Duration float64 `json:"dur"`
	Process  int     `json:"pid"`
	Thread   int     `json:"tid"`
	ID       cdp.Raw `json:"id"`
	Args     cdp.Raw `json:"args"`
}

func (e event) start() float64 { return e.Time / 1000 }
func (e event) end() float64   { return (e.Time + e.Duration) / 1000 }

type thread struct{ process, id int }

func (e event) thread() thread { return thread{e.Process, e.Thread} }

// trace groups events by name, each in order of time.
type trace map[string][]event

func parse(data []byte) (trace, error) {
	var file struct {
		Events []event `json:"traceEvents"`
	}
	if err := cdp.Decode(data, &file); err != nil {
		return nil, err
	}
	slices.SortStableFunc(file.Events, func(a, b event) int { return cmp.Compare(a.Time, b.Time) })
	t := trace{}
	for _, e := range file.Events {
		t[e.Name] = append(t[e.Name], e)
	}
	return t, nil
}

// dataOf returns an event's details and the frame that it names. What does not fit D is left zero.
func dataOf[D any](e event) (data D, frame string) {
	var args struct {
		Frame string  `json:"frame"`
		Data  cdp.Raw `json:"data"`
	}
	var inner struct {
		Frame string `json:"frame"`
	}
	_, _, _ = cdp.Decode(e.Args, &args), cdp.Decode(args.Data, &data), cdp.Decode(args.Data, &inner)
	return data, cmp.Or(args.Frame, inner.Frame)
}

// mainThreads finds the threads that ran a frame, which may have changed process. It uses their own events, because an
// extension's trace has none of the browser's.
func (t trace) mainThreads(frame string) map[thread]bool {
	threads := map[thread]bool{}
	for _, name := range []string{"CommitLoad", "EvaluateScript", "FunctionCall", "Layout", "UpdateLayoutTree"} {
		for _, e := range t[name] {
			if bytes.Contains(e.Args, []byte(`"`+frame+`"`)) {
				threads[e.thread()] = true
			}
		}
	}
	return threads
}

type profileChunk struct {
	Profile struct {
		Nodes []struct {
			ID     int `json:"id"`
			Parent int `json:"parent"`
			// A trace writes a script's id as a number, which the protocol's type refuses.
			CallFrame struct {
				runtime.CallFrame `json:",inline"`
				ScriptID          cdp.Raw `json:"scriptId"`
			} `json:"callFrame"`
		} `json:"nodes"`
		Samples []int `json:"samples"`
	} `json:"cpuProfile"`
	Deltas []float64 `json:"timeDeltas"`
}

// samples joins the chunks of a thread's CPU profiles.
func (t trace) samples(of thread) (samples []sample) {
	for _, profile := range t["Profile"] {
		if profile.thread() != of {
			continue
		}
		began, _ := dataOf[struct {
			Time float64 `json:"startTime"`
		}](profile)
		at, nodes := began.Time, map[int]*node{}
		for _, e := range t["ProfileChunk"] {
			if e.Process != of.process || !bytes.Equal(e.ID, profile.ID) {
				continue
			}
			chunk, _ := dataOf[profileChunk](e)
			for _, n := range chunk.Profile.Nodes {
				nodes[n.ID] = &node{stack.Of(&n.CallFrame.CallFrame), nodes[n.Parent]}
			}
			for i, id := range chunk.Profile.Samples[:min(len(chunk.Profile.Samples), len(chunk.Deltas))] {
				at += chunk.Deltas[i]
				samples = append(samples, sample{at: at / 1000, node: nodes[id]})
			}
		}
	}
	return timed(samples)
}

// Masked returns a trace with mask applied to each of its strings.
func Masked(data []byte, mask func(string) string) ([]byte, error) {
	var out bytes.Buffer
	lenient := json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	from, to := jsontext.NewDecoder(bytes.NewReader(data), lenient), jsontext.NewEncoder(&out, lenient)
	known := map[string]string{}
	for {
		token, err := from.ReadToken()
		if errors.Is(err, io.EOF) {
			return out.Bytes(), nil
		} else if err != nil {
			return nil, err
		}
		if token.Kind() == '"' {
			text := token.String()
			if _, seen := known[text]; !seen {
				known[text] = mask(text)
			}
			token = jsontext.String(known[text])
		}
		if err := to.WriteToken(token); err != nil {
			return nil, err
		}
	}
}

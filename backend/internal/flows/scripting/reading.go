package scripting

import (
	"context"
	"encoding/json"
	"net/url"
	"strings"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/autofill"
	"pillion/backend/internal/tab/snapshot"
)

const (
	// A pause lasts at least shortestPause, so that a page that never rests is not searched without a break.
	shortestPause = 20 * time.Millisecond
	longestPause  = 150 * time.Millisecond
	idleAfter     = 500 * time.Millisecond
)

// read returns what a locator's elements hold, with every secret masked.
func (r *Run) read(in *step.Session, q request) (any, error) {
	if q.Query == nil {
		return nil, fault.Invalid("A read needs a locator.")
	}
	if err := in.BeginReading(); err != nil {
		return nil, err
	}
	reading := snapshot.Reading{What: q.Name}
	if reading.Attribute, _ = q.Args["attribute"].(string); q.Name == "count" || q.Name == "box" {
		reading.What = ""
	}
	m, err := in.Match(*q.Query, q.Need, reading)
	switch {
	case err != nil:
		return nil, err
	case q.Name == "count":
		return m.Count, nil
	case q.Name == "box" && m.Count == 1:
		box, err := action.BoundsOf(in.Ctx, snapshot.Element{Document: m.Document, Node: m.Nodes[0]})
		if box.Width == 0 && box.Height == 0 {
			return json.RawMessage("null"), err
		}
		return box, err
	}
	var secrets []autofill.SecretField
	if q.Name == "inputValue" || q.Name == "attribute" || strings.HasSuffix(q.Name, "HTML") {
		secrets = in.LearnSecrets(in.Ctx, in.Page)
	}
	values := make([]json.RawMessage, len(m.Values))
	for i, value := range m.Values {
		if value == "" {
			return nil, fault.Invalid("%s is no field or checkbox, so it has no such value. Use innerText.", q.Query)
		}
		values[i] = json.RawMessage(r.mask(value, in.MaskJSON(value, secrets)))
	}
	if q.Need == step.ExactlyOne {
		return values[0], nil
	}
	return values, nil
}

// mask notes whether masking has changed what the script read.
func (r *Run) mask(read, masked string) string {
	if masked != read {
		r.masked = true
		r.warn("The script read " + redact.Mask + " in place of a password, key or card number.")
	}
	return masked
}

// tool runs a tool's handler, on a locator's elements if there is one.
func (r *Run) tool(q request) (task, error) {
	call, err := r.runner.tools.Step(q.Name, q.Args)
	t := task{Plan: call.Plan, run: func(in *step.Session) (_ any, err error) {
		if err := in.BeginReading(); err != nil {
			return nil, err
		}
		var on *snapshot.Matched
		if q.Query != nil {
			on = &snapshot.Matched{}
			if *on, err = in.Match(*q.Query, q.Need, snapshot.Reading{Nodes: q.Need == step.AnyNumber}); err != nil {
				return nil, err
			}
		}
		value, notes, err := call.Run(in, on, q.Need)
		written, _ := json.Marshal(value) // It is plain data.
		r.masked = r.masked || strings.Contains(string(written), redact.Mask)
		r.warn(notes...)
		return value, err
	}}
	if call.OnlyReads {
		t.listing = step.ListIfFailed
	}
	return t, err
}

// pageStanding is what frontend/script/page.ts is told of a tab.
type pageStanding struct {
	URL    string            `json:"url"`
	Parts  map[string]string `json:"parts"`
	Title  string            `json:"title"`
	Status int               `json:"status"`
	Loads  []string          `json:"loads"`
}

func standing(in *step.Session, q request) (any, error) {
	if err := in.Use(control.Read); err != nil {
		return nil, err
	}
	// While a dialog is open, the address is still known.
	if err := in.Read(func(ctx context.Context) error {
		if q.Name != "title" {
			return nil
		}
		return in.View.RefreshTitle(ctx)
	}); err != nil && fault.CodeOf(err) != fault.DialogOpen {
		return nil, err
	}
	return standingOf(in), nil
}

func standingOf(in *step.Session) pageStanding {
	state := in.Page.State()
	now := pageStanding{
		URL: in.Redactor.Text(state.URL), Title: in.Redactor.Text(state.Title), Status: state.Status, Loads: []string{},
	}
	if parsed, err := url.Parse(now.URL); err == nil {
		now.Parts = map[string]string{
			"origin": parsed.Scheme + "://" + parsed.Host, "host": parsed.Host, "hostname": parsed.Hostname(),
			"pathname": parsed.EscapedPath(), "search": strings.TrimSuffix("?"+parsed.RawQuery, "?"),
			"hash": strings.TrimSuffix("#"+parsed.EscapedFragment(), "#"),
		}
	}
	for name, reached := range map[string]bool{
		"domcontentloaded": state.Parsed, "load": state.Loaded,
		"networkidle": state.Loaded && in.Page.Requests().IdleFor(idleAfter),
	} {
		if reached && state.PendingURL == "" {
			now.Loads = append(now.Loads, name)
		}
	}
	return now
}

// pause waits a moment, or less if the page changes. It fails for a tab that the script may no longer use.
func pause(in *step.Session, q request) (any, error) {
	began, longest := time.Now(), min(q.timeout(), longestPause)
	if tab, _ := in.Control.Find(in.TabID, control.Read); tab == nil {
		return nil, retry.Sleep(in.Ctx, longest)
	}
	if err := in.Use(control.Read); err != nil {
		return nil, err
	}
	if longest == longestPause {
		longest = shortestPause
		_ = in.NextChange() // The next step says what is wrong with the page.
	}
	return nil, retry.Sleep(in.Ctx, longest-time.Since(began))
}

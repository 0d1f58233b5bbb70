package flow

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/policy"
	"pillion/backend/internal/base/schema"
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/locator"
)

// Draft is a step as it was done, by an agent or by the person.
type Draft struct {
	// Step contains plain text, not templates. It has a Target only if a description must be kept as it was given.
	Step
	Recorded, Dropped *locator.Recorded
	// TabID is the tab's id, and Opener that of the tab which opened it.
	TabID, Opener string
	Place         Place
	// Before and After are the addresses around the step. Before is empty for a navigation.
	Before, After string
	Followed      step.Followed
	// Private is set when what it entered or opened must not be stored.
	Private bool
	// Unsaveable says why it cannot be replayed, if so.
	Unsaveable string
}

var changesPage = regexp.MustCompile(`[^=!<>]=[^=>]|\.(click|submit|remove|append|set|dispatch|focus|scroll)\w*\(|fetch\(`)

// OnlyLooks reports whether the step neither changes the page nor gathers its rows into a file.
func (d Draft) OnlyLooks() bool {
	if expression, _ := d.With["expression"].(string); d.Op == "eval" {
		return !changesPage.MatchString(expression) && d.With["path"] == nil
	}
	return d.Op == "screenshot" || d.Op == "snapshot" || d.Op == "extract" && d.With["path"] == nil
}

// Nameless is the most common reason why a step cannot be replayed.
const Nameless = "its element has no name or role to find it by"

// Composer builds a flow from drafts.
type Composer struct {
	Params Values
	// SignIns returns the saved sign-ins of an origin.
	SignIns func(origin string) []signin.Summary
	// Redact masks the secrets that are known by now.
	Redact func(string) string
	// Tabs lists the ids of the tabs that are open already, by number. With none, the flow opens its own.
	Tabs []string

	marker *marker
	steps  []Step
	place  Place
	// typed has the texts so far, and entered the templates of those since the last write.
	typed, entered []string
}

// Compose returns the flow. Every parameter must occur in it, unless it continues from tabs that are open.
func (c Composer) Compose(drafts []Draft) (f Flow, err error) {
	var plain []Step
	for _, d := range drafts {
		if plain = append(plain, d.Step); d.Recorded != nil {
			plain[len(plain)-1].Target = &locator.Locator{Name: d.Recorded.Name}
		}
	}
	if c.marker, err = newMarker(c.Params, plain); err != nil {
		return f, err
	}
	f, whole := Flow{Version: Version, Params: Values{}}, c.Tabs == nil
	for name, value := range c.Params {
		f.Params[name] = value
	}
	c.Tabs = slices.Clone(c.Tabs)
	for i, d := range drafts {
		if d = c.screen(d); d.Unsaveable != "" {
			return f, fault.Invalid(
				"Step %d of these %d (%s) cannot be replayed: %s. Do it another way, or save only the steps after it.",
				i+1, len(drafts), d.Op, d.Unsaveable)
		}
		if c.marker.at = i; whole && i == 0 {
			f.Place, c.place = d.Place, d.Place
		}
		for _, name := range c.add(d, drafts[i+1:]) {
			f.Params[name] = "" // A secret parameter's example is itself a secret.
		}
	}
	if f.Steps = c.steps; whole && len(drafts) > 0 {
		markUnproven(f.Steps, drafts[len(drafts)-1])
	}
	for _, name := range f.Params.Names() {
		if whole && len(f.StepsUsing(name)) == 0 {
			return f, unused(name)
		}
	}
	return f, nil
}

// screen finds the secrets that a draft did not know of.
func (c Composer) screen(d Draft) Draft {
	if d.Value != nil && c.Redact(*d.Value) != *d.Value {
		d.Private = true
	}
	if with := fmt.Sprint(d.With); c.Redact(with) != with {
		d.Unsaveable = "it holds a password or a key"
	}
	if c.Redact(d.Followed.Dialog) != d.Followed.Dialog {
		d.Followed.Dialog = " "
	}
	return d
}

func unused(name string) error {
	return fault.Invalid("No step entered, opened or chose by the value of %q, so nothing was saved. "+
		"Give it exactly as the steps had it.", name)
}

// add appends a draft's step, and returns the parameters that are secrets.
func (c *Composer) add(d Draft, later []Draft) (secrets []string) {
	m := c.marker
	opens := !slices.Contains(c.Tabs, d.TabID)
	tab := c.enter(d)
	s := d.Step.mapTexts(func(text string, at place) string { return m.mark(pattern.Literal(text), at) })
	s.Tab = tab
	if d.Recorded != nil && s.Target == nil {
		s.Target = m.locate(d.Recorded)
	}
	if d.Dropped != nil {
		s.To = m.locate(d.Dropped)
	}
	if d.Private {
		s, secrets = c.withoutSecret(s, d)
	} else if d.Value != nil {
		if c.typed = append(c.typed, *d.Value); s.Is(action.SetValue, action.Type, action.Keys) {
			c.entered = append(c.entered, *s.Value)
		}
	}
	if s.Expect = c.expect(s, d, later); s.Has(action.Submits) && s.Expect.Proves() {
		c.entered = nil
	}
	if opens && d.Op == Navigate {
		s = c.placed(s, d)
	}
	// One request to the person covers all of a form's secret fields.
	if last := len(c.steps) - 1; d.Private && s.Op == Ask && last >= 0 && c.steps[last].Op == Ask && c.steps[last].Tab == tab {
		if *c.steps[last].Value != *s.Value {
			s.Value = new(*c.steps[last].Value + " " + *s.Value)
		}
		c.steps = c.steps[:last]
	}
	c.steps = append(c.steps, s)
	return secrets
}

// enter numbers a draft's tab, and adds the steps that a replay needs to open that tab.
func (c *Composer) enter(d Draft) int {
	if tab := slices.Index(c.Tabs, d.TabID); tab >= 0 {
		return tab
	}
	tab, opener := len(c.Tabs), slices.Index(c.Tabs, d.Opener)
	c.Tabs = append(c.Tabs, d.TabID)
	for i, s := range slices.Backward(c.steps) {
		// The tab opened too late for the step that opened it to notice.
		if s.Tab == opener && s.Commits() && s.Expect.Opens == 0 {
			c.steps[i].Expect.Opens, c.steps[i].Expect.URL, c.steps[i].Expect.Appears = tab, "", ""
			return tab
		}
	}
	if d.Op != Navigate {
		c.steps = append(c.steps, c.placed(Step{
			Op: Navigate, Tab: tab, URL: c.marker.mark(pattern.Literal(cmp.Or(d.Before, d.After)), address),
		}, d))
	}
	return tab
}

// placed has a step that opens a tab name its place, if that is not the flow's.
func (c *Composer) placed(s Step, d Draft) Step {
	if d.Place == c.place {
		return s
	}
	return s.In(d.Place)
}

// In returns a navigation that opens its tab in a place.
func (s Step) In(place Place) Step {
	s.With = maps.Collect(maps.All(s.With))
	delete(s.With, "context")
	maps.Copy(s.With, schema.Members(place))
	return s
}

// withoutSecret keeps a step whose secret is a parameter, and otherwise uses a saved sign-in or asks the person.
func (c *Composer) withoutSecret(s Step, d Draft) (_ Step, secrets []string) {
	if d.Value != nil {
		if name, isParam := pattern.ParamOf(*s.Value); isParam && *s.Value == pattern.Placeholder(name) {
			return s, []string{name}
		}
	}
	what := "what this page needs"
	if seen := d.Recorded; seen != nil {
		if reference := c.signIn(d.Before, *seen); reference != "" && s.Has(action.TakesSecret) {
			return Step{Op: string(action.SetValue), Tab: s.Tab, Target: s.Target, Secret: reference}, nil
		}
		what = fmt.Sprintf("%q", pattern.Literal(cmp.Or(seen.Name, "the secret")))
	}
	message := "Enter " + what + "."
	if d.Op == Navigate {
		message = "Open the private link to " + pattern.Origin(d.URL) + "."
	}
	return Step{Op: Ask, Tab: s.Tab, Value: &message}, nil
}

// readingOps need nothing of the page, so they do not show that the step before them worked.
var readingOps = []string{"screenshot", "snapshot", "files", "eval", "extract"}

func (c *Composer) expect(s Step, d Draft, later []Draft) (e Expect) {
	m, followed := c.marker, d.Followed
	if followed.Status >= 400 {
		e.Status = followed.Status
	}
	e.Closes = followed.Closed
	if followed.Download != "" {
		e.Download = pattern.Any + pattern.Literal(path.Ext(followed.Download))
	}
	if followed.Dialog != "" || len(later) > 0 && later[0].Has(action.OnDialog) {
		e.Dialog = cmp.Or(m.loosenMessage(followed.Dialog), pattern.Any)
		return e
	}
	endedIn := cmp.Or(followed.Opened, d.TabID)
	if followed.Opened != "" {
		e.Opens, c.Tabs = len(c.Tabs), append(c.Tabs, followed.Opened)
	}
	// The next step's target shows that this one worked, if there is one on this page.
	isLast, after := true, d.After
	if len(later) > 0 && later[0].TabID == endedIn && !later[0].Navigates() && later[0].Op != Close {
		isLast, after = slices.Contains(readingOps, later[0].Op), cmp.Or(later[0].Before, after)
	}
	if e.Closes || s.Op == Close || !s.Commits() && !s.Navigates() {
		return e
	}
	moved := pattern.PagePart(after) != pattern.PagePart(d.Before)
	if s.Op == Navigate && pattern.PagePart(after) == pattern.PagePart(d.URL) && len(s.Uses()) > 0 {
		e.URL = m.loosenAddress(after, len(Step{URL: pattern.PagePart(s.URL)}.Uses()) > 0)
	} else if (moved || isLast) && e.Download == "" {
		e.URL = m.loosenAddress(after, moved && isChosen(s.Target))
	}
	if followed.Evidence != nil {
		c.prove(&e, s, *followed.Evidence.Load(), isLast)
	}
	return e
}

// signIn names the part of a saved sign-in for a secret field, based on the user name that was typed before it.
func (c *Composer) signIn(address string, field locator.Recorded) string {
	for _, saved := range c.SignIns(policy.Origin(cmp.Or(field.FrameURL(), address))) {
		named := slices.ContainsFunc(c.typed, func(text string) bool {
			return strings.EqualFold(strings.TrimSpace(text), saved.Username)
		})
		switch {
		case named && field.Password:
			return signin.Reference{Name: saved.Name, Part: signin.Password}.String()
		case named && field.Code && saved.HasCode:
			return signin.Reference{Name: saved.Name, Part: signin.Code}.String()
		}
	}
	return ""
}

// AskingFor asks the person to do the steps that cannot be replayed, so that one such step does
// not waste a whole recording.
func AskingFor(drafts []Draft) []Draft {
	return mapEach(drafts, func(d Draft) Draft {
		if d.Unsaveable != "" {
			d.Step, d.Recorded, d.Dropped, d.Unsaveable = Step{
				Op: Ask, Value: new("Do the next " + d.Op + " yourself."),
			}, nil, nil, ""
		}
		return d
	})
}

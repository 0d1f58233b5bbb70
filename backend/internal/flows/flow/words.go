package flow

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/tab/action"
)

func quoted(template string) string { return quote.Text(quote.Cut(pattern.Plain(template), 80)) }

// String says what the step does.
func (s Step) String() string {
	words := []string{s.Op}
	if s.URL != "" {
		words = append(words, quote.Cut(pattern.Plain(s.URL), 200))
	}
	if s.Target != nil {
		words = append(words, s.Target.String())
	}
	if s.To != nil {
		words = append(words, "to", s.To.String())
	}
	if s.Value != nil && (*s.Value != "" || s.Is(action.SetValue)) {
		words = append(words, "=", quoted(*s.Value))
	}
	if s.Secret != "" {
		words = append(words, "= secret", s.Secret)
	}
	words = append(words, mapEach(s.Files, quoted)...)
	for _, name := range slices.Sorted(maps.Keys(s.With)) {
		words = append(words, name+"="+quoted(fmt.Sprint(s.With[name])))
	}
	if s.Tab > 0 {
		words = append(words, fmt.Sprint("in tab ", s.Tab))
	}
	return strings.Join(words, " ")
}

// String says what must follow, or nothing.
func (e Expect) String() string {
	var parts []string
	add := func(given bool, words string) {
		if given {
			parts = append(parts, words)
		}
	}
	add(e.Opens > 0, fmt.Sprint("opens tab ", e.Opens))
	add(e.Closes, "closes its tab")
	add(e.URL != "", "is on "+pattern.Plain(e.URL))
	for _, write := range e.Writes {
		add(true, "writes "+quote.Cut(pattern.Plain(write), 120))
	}
	add(e.Appears != "", "brings "+quoted(e.Appears))
	add(e.Gone != "", "removes "+quoted(e.Gone))
	add(e.Unproven, "nothing proves it")
	add(e.Shows != "", "shows "+quoted(e.Shows))
	add(e.Dialog != "", "asks "+quoted(e.Dialog))
	add(e.Download != "", "downloads "+quoted(e.Download))
	return strings.Join(parts, ", ")
}

// Lines numbers the steps, each with what must follow it.
func (f Flow) Lines() (lines []string) {
	for i, s := range f.Steps {
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%d. %s → %s", i+1, s, s.Expect), " → "))
	}
	return lines
}

// Signature is the flow's name with its parameters.
func (e Entry) Signature() string {
	return strings.TrimSuffix(fmt.Sprintf("%s (%s)", quote.Text(e.Name), strings.Join(e.Flow.Params.Names(), ", ")), " ()")
}

// String is its line in a list.
func (e Entry) String() string {
	if e.Problem != nil {
		return fmt.Sprintf("%s is broken: %v", quote.Text(e.Name), e.Problem)
	}
	return strings.TrimSuffix(fmt.Sprintf("%s: %d steps, from %s", e.Signature(), len(e.Flow.Steps),
		quote.Cut(e.Flow.Start(), 120)), ", from ")
}

// Cautions names the steps that whoever saves a flow should know of.
func (f Flow) Cautions() (lines []string) {
	for i, s := range f.Steps {
		switch e := s.Expect; {
		case e.Unproven:
			lines = append(lines, fmt.Sprintf("Nothing proves step %d, so every run will end unconfirmed. "+
				"If the site refused it, do it again. Otherwise add a wait for a sign of its result. Then save again.", i+1))
		case len(e.Writes) > 0 && e.Appears+e.Gone+e.URL == "":
			lines = append(lines, fmt.Sprintf("Step %d is proved only by its answer: %s", i+1, e))
		case len(e.Writes) > 0 || e.Proves() && i == len(f.Steps)-1:
			lines = append(lines, fmt.Sprintf("Step %d is proved when it %s", i+1, e))
		}
		switch {
		case s.Op == Ask:
			lines = append(lines, fmt.Sprintf("Step %d asks the person: %s", i+1, quoted(*s.Value)))
		case s.Target != nil && s.Target.Of > 0:
			lines = append(lines, fmt.Sprintf(
				"Step %d goes by position, since nothing tells its element from the others: %s", i+1, s.Target))
		}
	}
	return lines
}

// Filled returns the flow with the values in it that may be shown.
func (f Flow) Filled(values Values) Flow {
	shown := Values{}
	for _, name := range f.Shown() {
		shown[name] = values[name]
	}
	f.Steps = mapEach(f.Steps, func(s Step) Step { return s.Fill(shown) })
	return f
}

// Describe lists a run's values, without its secrets.
func (f Flow) Describe(values Values) string {
	return strings.Join(mapEach(f.InOrder(), func(name string) string {
		if f.Params[name] == "" {
			return name + "=" + redact.Mask
		}
		return name + "=" + quote.Text(values[name])
	}), " ")
}

package snapshot

import (
	"context"
	"fmt"
	"slices"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/locator"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
)

// longestQuery is the most that an error repeats of a locator.
const longestQuery = 300

// Reading says what to read of a query's elements. Nodes asks for all of those, and not only the first few.
type Reading struct {
	What, Attribute string
	Nodes           bool
}

// Matched is what a query has found.
type Matched struct {
	Document *page.Document
	Count    int
	Nodes    []page.Node
	// Values has what was read of each element, as JSON.
	Values []string

	query locator.Query
	// counts is how many elements each step left, as far as the search got.
	counts []int
}

// Match finds a script's locator as the page is now. Where the standards' names find nothing, a snapshot's are tried.
func (v *View) Match(ctx context.Context, q locator.Query, reading Reading) (m Matched, err error) {
	var start page.Node
	if m.query = q; q.Ref != "" {
		var from Element
		from, err = v.Resolve(ctx, q.Ref, q.Used)
		m.Document, start = from.Document, from.Node
	} else if m.Document, err = v.main(ctx); err == nil {
		err = v.Discover(ctx)
	}
	for rest := q.Steps; err == nil; start = 0 {
		end := slices.IndexFunc(rest, func(step locator.QueryStep) bool { return step.Frame })
		if end < 0 {
			return m, v.matchIn(ctx, &m, start, rest, reading)
		}
		if err = v.matchIn(ctx, &m, start, rest[:end], Reading{}); err != nil || m.Count == 0 {
			break
		}
		if err = v.AtMostOne(ctx, m); err != nil {
			break
		}
		inner := FrameIn(ctx, m.Document, m.Nodes[0])
		if m.Count, m.Nodes = 0, nil; inner == nil {
			break
		}
		m.Document, m.counts, rest = inner, append(m.counts, 1), rest[end+1:]
	}
	return m, err
}

func (v *View) matchIn(ctx context.Context, m *Matched, start page.Node, steps []locator.QueryStep, reading Reading) error {
	asked := script.Matching{Reading: reading.What, Attribute: reading.Attribute, Most: maxListed}
	if reading.Nodes {
		asked.Most = maxRefs
	}
	for _, step := range steps {
		asked.Steps = append(asked.Steps, step.Parts)
	}
	found, err := m.Document.Engine().Matching(ctx, asked, start)
	if err == nil && found.Problem == "" && found.Counts[len(steps)] == 0 {
		var printed []page.Node
		if printed, asked.Sizes = v.printedAs(ctx, m.Document, m.query.Names); len(printed) > 0 {
			found, err = m.Document.Engine().Matching(ctx, asked, start, printed...)
		}
	}
	switch {
	case err != nil:
		return err
	case found.Problem == "secret":
		return fault.New(fault.NotAllowed, "XPath, and selectors for a part of an attribute, are refused while "+
			"the page's markup has a password in it. Use getByRole, getByLabel or a plain selector.")
	case found.Problem != "":
		return fault.Invalid("%s has a selector or pattern that is not valid. Correct it.",
			quote.Cut(steps[len(found.Counts)].Words, longestQuery))
	}
	m.counts = append(m.counts, found.Counts[:len(steps)]...)
	m.Count, m.Nodes, m.Values = found.Counts[len(steps)], found.Nodes, found.Values
	return nil
}

// printedAs returns the elements that snapshots list under each name, and how many each has.
func (v *View) printedAs(ctx context.Context, d *page.Document, names []locator.QueryName) (nodes []page.Node, sizes []int) {
	for _, name := range names {
		matches, _ := v.Find(ctx, Description{Role: name.Role, Name: name.Name, Label: name.Label}) // Then there are none.
		before := len(nodes)
		for _, match := range matches {
			if match.Document == d && match.Visible && (match.closeness == exactly || !name.Exact) {
				nodes = append(nodes, match.Node)
			}
		}
		sizes = append(sizes, len(nodes)-before)
	}
	return nodes, sizes
}

// AtMostOne fails, and lists them, if a query has found several elements.
func (v *View) AtMostOne(ctx context.Context, m Matched) error {
	if m.Count <= 1 {
		return nil
	}
	matches := make([]Match, m.Count)
	for i, node := range m.Nodes {
		state, _ := m.Document.Engine().StateOf(ctx, node) // One that has gone is listed as hidden.
		matches[i] = Match{Document: m.Document, Node: node, Visible: state.Visible}
	}
	list, err := v.List(ctx, matches)
	if err != nil {
		return err
	}
	return fault.New(fault.TargetAmbiguous, "%s matches %d elements. Use exact, filter, nth or page.ref:\n%s",
		quote.Cut(m.query.UpTo(len(m.counts)), longestQuery), m.Count, list)
}

// ExactlyOne is AtMostOne, and says where a query that found nothing lost its way.
func (v *View) ExactlyOne(ctx context.Context, m Matched) error {
	if m.Count > 0 {
		return v.AtMostOne(ctx, m)
	}
	reached, start := slices.Index(append(m.counts, 0), 0), ""
	if reached > 0 {
		start = fmt.Sprintf(", though %s matches %d", quote.Cut(m.query.UpTo(reached), longestQuery), m.counts[reached-1])
	}
	return fault.New(fault.TargetNotFound, "Nothing matches %s%s.", quote.Cut(m.query.String(), longestQuery), start)
}

// Only returns the one element of a script's locator.
func (v *View) Only(ctx context.Context, q locator.Query) (Element, error) {
	m, err := v.Match(ctx, q, Reading{})
	if err == nil {
		err = v.ExactlyOne(ctx, m)
	}
	if err != nil {
		return Element{}, err
	}
	return v.Describe(ctx, m.Document, m.Nodes[0])
}

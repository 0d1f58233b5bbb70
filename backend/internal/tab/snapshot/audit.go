package snapshot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
)

const (
	maxCause = 240
	// moreRoom is kept under each rule for the line that counts what is left out.
	moreRoom = 70
)

var impacts = []string{"critical", "serious", "moderate", "minor", ""}

// violation is one rule's findings in all documents.
type violation struct {
	script.RuleFinding
	offenders []offender
	rows      []string
	// next is the index of the first offender that is not listed.
	next int
}

type offender struct {
	document *page.Document
	node     page.Node
	cause    string
}

// audit is what axe-core found in a tab.
type audit struct {
	version               string
	applied               bool
	violations, undecided []*violation
	// silent counts the frames that could not be checked.
	silent int
}

// Audit lists the accessibility violations by ref, the gravest first. With a rule it lists only that one's, from the offset.
func (v *View) Audit(ctx context.Context, rule string, o Options) (string, error) {
	found, err := v.audit(ctx, rule, o)
	if err != nil {
		return "", err
	}
	head, foot := found.summary(), found.caveats()
	room := o.Budget - quote.Length(head+foot) - moreRoom
	listed := found.violations
	for i, one := range listed {
		one.rows = []string{fmt.Sprintf("%s (%s, %d): %s", one.ID, cmp.Or(one.Impact, "minor"), one.Count, one.Help)}
		if room -= quote.Length(one.rows[0]) + moreRoom; room < 0 && i > 0 {
			listed, foot = listed[:i], fmt.Sprintf("\n… and %d more rules: raise maxChars", len(listed)-i)+foot
			break
		}
		if rule != "" && o.Offset != nil {
			one.next = min(*o.Offset, len(one.offenders))
		}
	}
	if err := v.listOffenders(ctx, listed, room); err != nil {
		return "", err
	}
	rows := []string{head}
	for _, one := range listed {
		rows = append(rows, one.rows...)
		if more := one.Count - one.next; one.next < len(one.offenders) {
			rows = append(rows, fmt.Sprintf("  … %d more: query %q, offset %d", more, one.ID, one.next))
		} else if more > 0 {
			rows = append(rows, fmt.Sprintf("  … %d more: audit a smaller scope", more))
		}
	}
	return strings.Join(rows, "\n") + foot, nil
}

// listOffenders gives each rule one more element in turn, so that a common fault does not hide a rare one.
func (v *View) listOffenders(ctx context.Context, listed []*violation, room int) error {
	for added := true; added; {
		added = false
		for _, one := range listed {
			if one.next == len(one.offenders) {
				continue
			}
			next := one.offenders[one.next]
			element, err := v.Describe(ctx, next.document, next.node)
			row := "  " + element.String()
			if errors.Is(err, page.ErrNodeGone) {
				row = "  an element that has since left the page"
			} else if err != nil {
				return err
			}
			if len(one.rows) == 1 || next.cause != one.offenders[one.next-1].cause {
				row += ": " + quote.Text(quote.Cut(quote.Squeeze(next.cause), maxCause))
			}
			if room -= quote.Length(row) + 1; room < 0 {
				return nil
			}
			one.rows, added = append(one.rows, row), true
			one.next++
		}
	}
	return nil
}

func (v *View) audit(ctx context.Context, rule string, o Options) (found audit, err error) {
	documents, silent, err := v.searchable(ctx, o.SkipFrames)
	var parts []part
	for _, d := range documents {
		parts = append(parts, part{document: d})
	}
	if found.silent = silent; err == nil && o.narrowed() {
		parts, err = v.partsWithFrames(ctx, o, documents)
	}
	if err != nil {
		return found, err
	}
	for _, one := range parts {
		framed := one.document.Frame.Parent != nil
		audited, err := one.document.Auditor().Audit(ctx, framed, rule, one.nodes...)
		switch {
		case err != nil && framed && ctx.Err() == nil:
			found.silent++
			continue
		case err != nil:
			return found, err
		case audited.UnknownRule:
			return found, fault.Invalid("%q is no rule. With mode audit, query is a rule's id, such as \"image-alt\".",
				quote.Cut(rule, 60))
		}
		found.version, found.applied = audited.Version, found.applied || audited.Passed > 0
		found.violations = merged(found.violations, one.document, audited.Violations)
		found.undecided = merged(found.undecided, one.document, audited.Undecided)
	}
	slices.SortStableFunc(found.violations, func(a, b *violation) int {
		return slices.Index(impacts, a.Impact) - slices.Index(impacts, b.Impact)
	})
	return found, nil
}

// partsWithFrames is what the options narrow a read to, and the documents of the frames within that.
func (v *View) partsWithFrames(ctx context.Context, o Options, documents []*page.Document) ([]part, error) {
	parts, err := v.matchPart(ctx, o)
	if err != nil {
		return nil, err
	}
	for _, d := range documents {
		if d.Frame.Parent == nil {
			continue
		}
		parent, owner, err := d.Frame.Owner(ctx)
		if err == nil && slices.ContainsFunc(parts, func(p part) bool { return p.document == parent && p.holds(ctx, owner) }) {
			parts = append(slices.DeleteFunc(parts, func(p part) bool { return p.document == d }), part{document: d})
		}
	}
	return parts, nil
}

// holds reports whether a frame's element is in the part. A part without nodes is its whole document.
func (p part) holds(ctx context.Context, owner page.Node) bool {
	return p.nodes == nil || slices.ContainsFunc(p.nodes, func(node page.Node) bool {
		frames, _ := p.document.Engine().SelectWithin(ctx, "iframe,frame", node, maxSelected)
		return slices.Contains(frames.Nodes, owner)
	})
}

func merged(all []*violation, d *page.Document, findings []script.RuleFinding) []*violation {
	for _, finding := range findings {
		at := slices.IndexFunc(all, func(one *violation) bool { return one.ID == finding.ID })
		if at < 0 {
			at, all = len(all), append(all, &violation{RuleFinding: finding})
		} else {
			all[at].Count += finding.Count
		}
		for _, one := range finding.Cases {
			all[at].offenders = append(all[at].offenders, offender{d, one.Node, one.Cause})
		}
	}
	return all
}

func (a audit) summary() string {
	total := 0
	for _, one := range a.violations {
		total += one.Count
	}
	switch {
	case total > 0:
		return fmt.Sprintf("axe-core %s found violations: %d. Rules broken: %d.", a.version, total, len(a.violations))
	case !a.applied && len(a.undecided) == 0:
		return "No rule applies to anything here, so nothing was checked."
	}
	return fmt.Sprintf("axe-core %s found no violation. Its rules cover only a part of accessibility.", a.version)
}

func (a audit) caveats() (text string) {
	var undecided []string
	for _, one := range a.undecided {
		undecided = append(undecided, fmt.Sprintf("%s (%d)", one.ID, one.Count))
	}
	if undecided != nil {
		text += "\nUndecided, for a person to check: " + quote.Cut(strings.Join(undecided, ", "), 300)
	}
	if a.silent > 0 {
		text += fmt.Sprintf("\nFrames that did not answer and are not checked: %d", a.silent)
	}
	return text
}

package action

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/retry"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

// drawnList is a custom dropdown list. It is operated as a person would: open, search, click.
type drawnList struct {
	*Actor
	widget snapshot.Element
	// native is the hidden select that the widget stands for, or 0.
	native page.Node
}

// drawnListOf returns nil for a visible native select.
func (a *Actor) drawnListOf(ctx context.Context, element snapshot.Element, f field) (list *drawnList, err error) {
	list, engine := &drawnList{Actor: a, widget: element}, element.Document.Engine()
	if f.Kind != "select" {
		if f.Kind == "text" && element.Line.Role != "combobox" && element.Line.Role != "listbox" {
			list.widget.Node = f.Node
		}
		list.native, err = engine.SelectUnder(ctx, element.Node)
		return list, err
	}
	list.native = f.Node
	if list.widget.Node, err = engine.WidgetOver(ctx, f.Node); list.widget.Node == 0 {
		return nil, err
	}
	return list, nil
}

func (l *drawnList) engine() script.Engine { return l.widget.Document.Engine() }

func (l *drawnList) chosen(ctx context.Context) ([]string, error) {
	if l.native == 0 {
		return nil, nil
	}
	return l.engine().ChosenIn(ctx, l.native)
}

func among(labels []string, label string) bool {
	return slices.ContainsFunc(labels, func(other string) bool { return strings.EqualFold(other, quote.Squeeze(label)) })
}

// chooseAll selects the wanted options. If a native select shows which others are selected, it deselects those.
func (l *drawnList) chooseAll(ctx context.Context, wanted []string) error {
	before, err := l.chosen(ctx)
	if err != nil {
		return err
	}
	clicks := slices.DeleteFunc(slices.Clone(wanted), func(label string) bool { return among(before, label) })
	several, err := l.takesSeveral(ctx)
	if err != nil {
		return err
	}
	if several {
		clicks = append(clicks, slices.DeleteFunc(before, func(label string) bool { return among(wanted, label) })...)
	}
	var clicked []string
	for i, label := range clicks {
		option, err := l.reveal(ctx, label)
		if err == nil && option.Node != 0 {
			clicked = append(clicked, option.Line.Name)
			l.found(ClickedOption, quoted(clicked))
			err = l.activate(ctx, option, Click)
		}
		if i < len(clicks)-1 {
			err = l.partway(err)
		}
		if err != nil || l.leftPage() {
			return err
		}
	}
	if err := l.baseline(ctx); err != nil {
		return err
	}
	return l.check(ctx, wanted, clicked)
}

func (l *drawnList) takesSeveral(ctx context.Context) (bool, error) {
	if l.native == 0 {
		return false, nil
	}
	f, err := fieldAt(ctx, l.widget.Document, l.native)
	return f.Multiple, err
}

// reveal opens and filters the list until it shows one option with the label. The result has no Node if that
// option is already selected.
func (l *drawnList) reveal(ctx context.Context, label string) (option snapshot.Element, err error) {
	found, err := l.engine().FindOption(ctx, l.widget.Node, label)
	if err == nil && !found.Open {
		if err = l.engine().BeforeOpening(ctx, label); err == nil {
			err = l.partway(l.activate(ctx, l.widget, Click))
		}
	}
	if err == nil {
		found, err = l.awaitOptions(ctx, label, true)
	}
	if err == nil && needsSearch(found, l.native) {
		if err = l.search(ctx, found.SearchBox, label); err == nil {
			found, err = l.awaitOptions(ctx, label, false)
		}
	}
	switch {
	case err != nil:
		return option, err
	case len(found.Options) > 1:
		return option, l.ambiguous(ctx, label, found.Options)
	case len(found.Options) == 0 && len(found.Offered) > 0:
		return option, rejected(l.widget, "it was opened, but shows no option %s. It shows %s.",
			quote.Text(label), quoted(found.Offered))
	case len(found.Options) == 0:
		return option, rejected(l.widget,
			"it was opened, but shows no option %s. It lists none that Pillion can tell; take a snapshot.", quote.Text(label))
	case found.Disabled:
		return option, fault.New(fault.TargetDisabled,
			"The option %s of %s is disabled, so it was not chosen. Choose another.", quote.Text(label), l.widget)
	case found.Chosen && l.native == 0:
		return option, nil
	}
	return l.View.Describe(ctx, l.widget.Document, found.Options[0])
}

func needsSearch(found script.FoundOption, native page.Node) bool {
	settled := len(found.Options) == 1 && (found.Exact || found.Disabled || found.Chosen && native == 0)
	return found.SearchBox != 0 && !settled
}

// awaitOptions waits for an option with the label, or with orSearchBox for a box to search in.
func (l *drawnList) awaitOptions(ctx context.Context, label string, orSearchBox bool) (found script.FoundOption, err error) {
	err = retry.Until(Changes(ctx, l.page), func(waited time.Duration) (_ bool, err error) {
		found, err = l.engine().FindOption(ctx, l.widget.Node, label)
		return len(found.Options) > 0 || orSearchBox && found.SearchBox != 0 || waited > findTimeout, err
	})
	return found, err
}

func (l *drawnList) search(ctx context.Context, box page.Node, label string) error {
	if err := l.takeKeyboard(ctx, l.widget, box, script.SelectAll); err != nil {
		return err
	}
	if err := l.typeText(ctx, label); err != nil {
		return err
	}
	return l.settle(ctx)
}

func (l *drawnList) ambiguous(ctx context.Context, label string, options []page.Node) error {
	var matches []snapshot.Match
	for _, node := range options {
		matches = append(matches, snapshot.Match{Document: l.widget.Document, Node: node, Visible: true})
	}
	list, err := l.View.List(ctx, matches)
	return cmp.Or(err, fault.New(fault.TargetAmbiguous, "%s is open, and has %d options that fit %s. Click one:\n%s",
		l.widget, len(options), quote.Text(label), list))
}

// check reads the choice back: from the native select if there is one, else from what the widget shows.
func (l *drawnList) check(ctx context.Context, wanted, clicked []string) error {
	if l.native != 0 {
		chosen, err := l.chosen(ctx)
		if snapshot.Changing(err) {
			return nil
		}
		// A label may have been matched by some of its words, and an option may draw more than its label.
		fits := func(label string) bool {
			return slices.ContainsFunc(slices.Concat(wanted, clicked[:min(len(clicked), len(wanted))]), func(other string) bool {
				return label != "" && (strings.Contains(significant(label), significant(other)) ||
					strings.Contains(significant(other), significant(label)))
			})
		}
		if err == nil && (len(chosen) != len(wanted) ||
			slices.ContainsFunc(chosen, func(label string) bool { return !fits(label) })) {
			return rejected(l.widget, "it holds %s. Take a snapshot to see why.", cmp.Or(quoted(chosen), "nothing"))
		}
		if err == nil {
			l.verified(Now, cmp.Or(quoted(chosen), "empty"))
		}
		return err
	}
	line, there, err := l.stateNow(ctx, l.widget)
	shown := line.Value
	if shown == "" && line.Name != l.widget.Line.Name {
		shown = line.Name // A button is named by the choice that it shows.
	}
	switch {
	case len(clicked) == 0:
		l.verified(Already, quoted(wanted))
	case there && !slices.ContainsFunc(wanted, func(label string) bool {
		return !strings.Contains(significant(shown), significant(label))
	}):
		l.verified(Now, quote.Text(quote.Cut(shown, longestShown)))
	}
	return err
}

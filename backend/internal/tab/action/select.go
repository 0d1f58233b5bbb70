package action

import (
	"context"
	"strings"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

func (a *Actor) selectOption(ctx context.Context, step Step) error {
	element, f, err := a.enabledField(ctx, step)
	if err != nil {
		return err
	}
	value := step.value()
	if value == "" && f.Kind == "select" {
		if value, err = element.Document.Engine().LabelOfOption(ctx, element.Node); err != nil {
			return err
		}
	}
	switch role := element.Line.Role; {
	case f.Kind == "select" && (value != "" || step.Value != nil):
		return a.choose(ctx, element, f, value, step.Target.byValue)
	case role == "option" && (value == "" || value == element.Line.Name):
		return a.activate(ctx, element, Click)
	case role == "radio" || role == "tab" || role == "treeitem" || f.Kind == "check":
		return a.switchTo(ctx, element, "on")
	case value == "":
		return fault.Invalid("The op select needs a value: the option's label.")
	}
	return a.choose(ctx, element, f, value, step.Target.byValue)
}

func (a *Actor) choose(ctx context.Context, element snapshot.Element, f field, value string, byValue bool) error {
	var wanted []string
	if f.Kind == "select" && !f.Multiple || cdp.Decode([]byte(value), &wanted) != nil {
		wanted = []string{value}
	}
	list, err := a.drawnListOf(ctx, element, f)
	if err != nil {
		return err
	}
	if list != nil {
		return list.chooseAll(ctx, wanted)
	}
	if err := a.checkInReach(ctx, element, f.Node); err != nil {
		return err
	}
	if err := a.begin(ctx, element.Document); err != nil {
		return err
	}
	var choice script.Choice
	if err := a.deliver(ctx, func() (err error) {
		choice, err = element.Document.Engine().Choose(ctx, f.Node, wanted, byValue)
		return err
	}); err != nil {
		return err
	}
	if choice.Problem != "" {
		a.result.Input = NotSent
	}
	switch choice.Problem {
	case "missing":
		return rejected(element, "it has no option %s. The old value stays; choose from %s.",
			quote.Text(value), quoted(choice.Labels))
	case "ambiguous":
		return fault.New(fault.TargetAmbiguous, "%s has several options called %s. Give one's value instead: %s.",
			element, quote.Text(value), quoted(choice.Labels))
	case "disabled":
		return fault.New(fault.TargetDisabled,
			"The option %s of %s is disabled, so the old value stays. Choose another.", quoted(choice.Labels), element)
	}
	a.result.Choice = strings.Join(choice.Labels, ", ")
	now, readable, err := a.readBack(ctx, element, f)
	if !readable {
		return err
	}
	if now.Value != a.result.Choice {
		return rejected(element, "the page set it to %s. Take a snapshot to see why.", f.shown(now.Value))
	}
	a.verified(Now, f.shown(now.Value))
	return nil
}

func quoted(texts []string) string {
	parts := make([]string, len(texts))
	for i, text := range texts {
		parts[i] = quote.Text(quote.Cut(text, 60))
	}
	return strings.Join(parts, ", ")
}

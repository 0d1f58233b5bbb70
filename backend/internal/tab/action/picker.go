package action

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

const maxSliderKeys = 500

// pick sets a date, time, colour or range input.
func (a *Actor) pick(ctx context.Context, element snapshot.Element, f field, value string) error {
	value = strings.TrimSpace(value)
	if err := a.checkValue(ctx, element, f, value); err != nil {
		return err
	}
	if err := a.begin(ctx, element.Document); err != nil {
		return err
	}
	if err := a.deliver(ctx, func() (err error) {
		value, err = element.Document.Engine().Pick(ctx, f.Node, value)
		return err
	}); err != nil {
		return err
	}
	now, readable, err := a.readBack(ctx, element, f)
	if !readable {
		return err
	}
	if now.Value != value {
		return rejected(element, "the page set it to %s. Choose a value that it allows.", f.shown(now.Value))
	}
	a.verified(Now, f.shown(now.Value))
	return nil
}

// slide moves an ARIA slider with the arrow keys.
func (a *Actor) slide(ctx context.Context, element snapshot.Element, f field, value string) error {
	wanted, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	if err != nil {
		return rejected(element, "it takes a number. The old value stays.")
	}
	if err := a.takeKeyboard(ctx, element, f.Node, script.KeepCaret); err != nil {
		return err
	}
	reached, err := a.slideTo(ctx, element, wanted)
	if err != nil {
		return err
	}
	if reached != wanted {
		old, _ := strconv.ParseFloat(f.Value, 64)
		back, err := a.slideTo(ctx, element, old)
		return cmp.Or(err, rejected(element, "the nearest that its keys reach is %g. It is back at %g.", reached, back))
	}
	a.verified(Now, fmt.Sprint(reached))
	return a.settle(ctx)
}

func (a *Actor) slideTo(ctx context.Context, element snapshot.Element, wanted float64) (float64, error) {
	last := math.Inf(1)
	for range maxSliderKeys {
		f, err := fieldAt(ctx, element.Document, element.Node)
		now, _ := strconv.ParseFloat(f.Value, 64)
		if err != nil || now == wanted || math.Abs(wanted-now) >= math.Abs(wanted-last) {
			return now, err
		}
		keys := "arrowright"
		if last = now; wanted < now {
			keys = "arrowleft"
		}
		if err := a.pressNamed(ctx, keys); err != nil {
			return now, err
		}
	}
	return last, nil
}

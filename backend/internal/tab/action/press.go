package action

import (
	"context"
	"sync/atomic"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/snapshot"
)

// pressGuard receives the page's report of where a press landed; see frontend/page/engine/guard.ts.
type pressGuard struct {
	hit, missed atomic.Bool
	releases    atomic.Int64
	stop        func()
}

func (a *Actor) guardPress(d *page.Document) *pressGuard {
	g := &pressGuard{}
	stopWatching := a.page.Watch(func(event page.Event) {
		if event.Kind != page.WorldMessage || event.Document != d || event.World != page.Engine {
			return
		}
		switch event.Payload {
		case `{"press":"hit"}`:
			g.hit.Store(true)
		case `{"press":"missed"}`:
			g.missed.Store(true)
		case `{"press":"released"}`:
			g.releases.Add(1)
		}
	})
	g.stop = func() {
		stopWatching()
		d.Engine().Disarm()
	}
	return g
}

// press clicks an element and checks that the element received it. It does not wait for the effects.
func (a *Actor) press(ctx context.Context, element snapshot.Element, op Op) error {
	d, before := element.Document, a.result.Input
	guard := a.guardPress(d)
	defer guard.stop()
	at, err := a.approach(ctx, element)
	if err != nil {
		return err
	}
	if err := a.beginPress(ctx, element); err != nil {
		return err
	}
	err = a.pressAt(ctx, at.global, op)
	whole := err == nil || guard.releases.Load() == clicksOf(op) || endedByPage(err)
	if err == nil && (!guard.hit.Load() || op == DoubleClick) && !at.unguarded {
		// The page's report can arrive after the input's reply, so flush it with one round trip.
		a.result.Input = Unknown
		err = a.follower.whileInPlace(ctx, d.Engine().Ping)
	}
	switch {
	case guard.missed.Load() && guard.hit.Load():
		return fault.New(fault.TargetCovered,
			"The first press clicked %s, but then something else was under the pointer, so the second was stopped "+
				"and there was no double click. Look at the page before you try again.", element)
	case guard.missed.Load():
		a.result.Input = before
		return fault.New(fault.TargetCovered,
			"Something took the place of %s just as it was pressed, so the press was stopped. "+
				"Take a snapshot and try again.", element)
	case guard.hit.Load() && whole:
		a.result.Input = Confirmed
	case err == nil && !at.unguarded:
		return fault.New(fault.OperationUncertain,
			"The %s was sent, but %s did not report it: the page changed or took it first. It was not repeated; "+
				"take a snapshot.", op, element)
	}
	return err
}

// endedByPage reports whether the wait for input ended because its handler opened a dialog or closed the tab.
func endedByPage(err error) bool {
	return fault.CodeOf(err) == fault.DialogOpen || Detached(err)
}

func clicksOf(op Op) int64 {
	if op == DoubleClick {
		return 2
	}
	return 1
}

func (a *Actor) pressAt(ctx context.Context, at page.Point, op Op) error {
	event := mouseEvent{Button: "left", Buttons: 1}
	if op == RightClick {
		event = mouseEvent{Button: "right", Buttons: 2}
	}
	return a.deliver(ctx, func() error {
		a.Clicked(at)
		letGo := a.holdModifiers()
		// Sent together, so that a dialog or a take-over never leaves the button down.
		var replies []cdp.Reply[cdp.Empty]
		for count := range clicksOf(op) {
			down, up := event, event
			down.Type, down.ClickCount, down.Force = "mousePressed", count+1, 0.5
			up.Type, up.ClickCount, up.Buttons = "mouseReleased", count+1, 0
			replies = append(replies, a.sendMouse(down, at), a.sendMouse(up, at))
		}
		letGo()
		return handled(ctx, a.page, replies...)
	})
}

package tools

import (
	"context"
	"errors"
	"fmt"
	"time"

	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/flows/replay"
)

const (
	// runTimeout is how long one call waits for a run, which leaves it time to show the page.
	runTimeout = 34 * time.Second
	stopLimit  = 5000
)

// awaitWork waits for a flow or a script for as long as the call can. Cancelling the call stops it.
func (c *call) awaitWork(work <-chan struct{}, stop func()) (ended bool, err error) {
	c.Idle()
	select {
	case <-work:
		return true, nil
	case <-c.Ctx.Done():
		if errors.Is(context.Cause(c.Ctx), context.Canceled) {
			stop()
		}
		return false, context.Cause(c.Ctx)
	case <-time.After(runTimeout - time.Since(c.Began)):
		return false, nil
	}
}

// awaitRun reports how a run ended, or that it is still running.
func (c *call) awaitRun(r *replay.Run, err error) error {
	if err != nil {
		return err
	}
	if ended, err := c.awaitWork(r.Ended(), r.Cancel); err != nil {
		return err
	} else if !ended {
		s, number := r.At()
		c.reply.sayf("still running: %q is at step %d of %d, %s. "+
			"Call browser_flow resume to go on waiting, and leave its tab alone.", r.Name, number, len(r.Flow.Steps), s)
		if s.Op == flow.Ask && !c.Hub.Attended() {
			c.reply.say("No viewer is open, so tell the person to run: pillion open")
		}
		return nil
	}
	if c.reply.say(c.flows.Tell(r)...); r.Stop != nil {
		return c.showStop(r)
	}
	if tab := c.Control.Current(); tab != nil {
		c.reply.sayFirst(c.describeTab(tab))
	}
	if c.reply.sayFirst(r.Message()); r.Repaired() {
		c.reply.say("To keep your repair, save it under the same name.")
	}
	return nil
}

func (c *call) showStop(r *replay.Run) error {
	_, number := r.At()
	next := fmt.Sprintf("Do step %d yourself and call browser_flow resume, or resume at once to try it again.", number)
	switch {
	case r.Delivered:
		next = fmt.Sprintf("Step %d was sent, and is never repeated. "+
			"Put the page right and call browser_flow resume, which goes on after it.", number)
	case r.Stop.Code == fault.UserTookOver:
		next = "Wait for them to hand back with browser_ask_user, then call browser_flow resume."
	}
	if r.NeedsSignIn && !r.Delivered {
		next = "Sign in, or ask the person to with browser_ask_user, and run it again."
	}
	stopped := step.Explained(fault.FlowStopped, fault.NoAdvice, "%s %s", r.Message(), next)
	// The timeline has the stop as the step that failed.
	c.reply.limit, c.reply.failure, c.Listing = stopLimit, stopped.Error(), step.ListNever
	if r.EnterStop(c.Session) {
		_ = c.showOrDialog(c.Snapshot) // The reason for the stop is more useful than a read error.
	}
	return stopped
}

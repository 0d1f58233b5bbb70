package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/flows/flow"
)

const (
	// runTimeout is how long one call waits for a run, which leaves it time to show the page.
	runTimeout = 34 * time.Second
	stopLimit  = 5000
)

func (r *run) going() bool {
	select {
	case <-r.done:
		return false
	default:
		return true
	}
}

func runFlow(c *call, entry flow.Entry, values flow.Values) error {
	r, err := c.flows.runner.newRun(c.caller, entry, values)
	if err != nil {
		return err
	}
	if c.tabID != "" {
		r.tabs = []string{c.tabID}
	}
	c.flows.with(c.caller.Agent, func(own *doings) {
		if own.run != nil && own.run.going() {
			err = invalid("%q is still running. Wait for it with action resume.", own.run.Name)
			return
		}
		*own = doings{run: r}
		c.flows.start(r)
	})
	if err != nil {
		return err
	}
	return awaitRun(c, r)
}

// start is called within a call, so the runner is still waiting for work to end.
func (f *flows) start(r *run) {
	ctx, cancel := context.WithCancel(f.runner.life.ctx)
	done := make(chan struct{})
	r.cancel, r.done, r.untold = cancel, done, true
	f.runner.life.working.Go(func() {
		defer cancel()
		defer close(done)
		r.play(ctx, func(int) {})
	})
}

// awaitRun reports how a run ended, or that it is still running. Cancelling the call stops the run.
func awaitRun(c *call, r *run) error {
	c.Idle()
	select {
	case <-r.done:
	case <-c.Ctx.Done():
		if errors.Is(context.Cause(c.Ctx), context.Canceled) {
			r.cancel()
		}
		return context.Cause(c.Ctx)
	case <-time.After(runTimeout - time.Since(c.Began)):
		index := min(int(r.next.Load()), len(r.Flow.Steps)-1)
		c.reply.sayf("still running: %q is at step %d of %d, %s. Call browser_flow resume to go on waiting, and leave its tab alone.", r.Name, index+1, len(r.Flow.Steps), r.step(index))
		if r.step(index).Op == flow.Ask && !c.Hub.Attended() {
			c.reply.say("No viewer is open, so tell the person to run: pillion open")
		}
		return nil
	}
	c.flows.with(c.caller.Agent, func(own *doings) {
		c.reply.say(r.output...)
		r.output, r.untold, own.repairing = nil, false, own.run == r && (r.stop != nil || len(r.repairs) > 0)
	})
	if r.stop != nil {
		return showStop(c, r)
	}
	if tab := c.Control.Current(); tab != nil {
		c.reply.sayFirst(c.describeTab(tab))
	}
	c.reply.sayFirst(r.doneWords())
	if len(r.repairs) > 0 {
		c.reply.say("To keep your repair, save it under the same name.")
	}
	return nil
}

func showStop(c *call, r *run) error {
	number := int(r.next.Load()) + 1
	next := fmt.Sprintf("Do step %d yourself and call browser_flow resume, or resume at once to try it again.", number)
	switch {
	case r.delivered:
		next = fmt.Sprintf("Step %d was sent, and is never repeated. Put the page right and call browser_flow resume, which goes on after it.", number)
	case r.stop.code == fault.UserTookOver:
		next = "Wait for them to hand back with browser_ask_user, then call browser_flow resume."
	}
	stopped := explained(fault.FlowStopped, fault.NoAdvice, "%s %s", r.stopWords(), next)
	c.reply.limit, c.reply.failure, c.unlisted = stopLimit, stopped.Error(), true
	if err := c.useTabOf(r); err == nil {
		_ = c.showOrDialog(c.Snapshot) // The reason for the stop is more useful than a read error.
	}
	return stopped
}

// useTabOf enters the tab of the step at which a run stopped, or else the current one.
func (c *call) useTabOf(r *run) error {
	if tab := r.step(int(r.next.Load())).Tab; tab < len(r.tabs) && !r.delivered {
		c.tabID = r.tabs[tab]
	} else if c.Control.Current() == nil {
		return invalid("You have no tab.")
	}
	return c.use(control.Read)
}

func resumeFlow(c *call, from int) (err error) {
	var r *run
	var drafts []flow.Draft
	c.flows.with(c.caller.Agent, func(own *doings) { r, drafts = own.run, slices.Clone(own.drafts) })
	switch {
	case r == nil:
		return invalid("You have no run to resume; a restart of Pillion ends them. Look at the page, and finish the job yourself or run the flow again.")
	case r.going() || r.stop == nil || r.untold:
		return awaitRun(c, r)
	}
	stopped, earliest := int(r.next.Load()), int(r.next.Load())
	if r.delivered {
		earliest++
	}
	next := from - 1
	if from <= 0 {
		if next, err = c.whereToResume(r, drafts); err != nil {
			return err
		}
	}
	if next < earliest || next > len(r.Flow.Steps) {
		return invalid("from must be %d to %d: a step that has run or was sent is never repeated.", earliest+1, len(r.Flow.Steps)+1)
	}
	c.flows.with(c.caller.Agent, func(own *doings) {
		if r.going() || r.stop == nil || int(r.next.Load()) != stopped {
			return // Another call has resumed it.
		}
		if len(drafts) > 0 || next > earliest {
			r.repairs = append(r.repairs, flow.Repair{Index: earliest, Dropped: next - earliest, Drafts: drafts, Unmet: r.delivered, Tabs: slices.Clone(r.tabs)})
		}
		for _, d := range drafts {
			for _, id := range []string{d.TabID, d.Followed.Opened} {
				if id != "" && !slices.Contains(r.tabs, id) && len(r.tabs) <= r.Flow.LastTab(next) {
					r.tabs = append(r.tabs, id)
				}
			}
		}
		for index := stopped; index < next; index++ {
			r.unchecked = append(r.unchecked, index+1)
		}
		own.drafts, own.unsaved = nil, 0
		r.next.Store(int64(next))
		c.flows.start(r)
	})
	return awaitRun(c, r)
}

// whereToResume decides whether what the agent did since a stop performed the stopped step. It refuses to guess.
func (c *call) whereToResume(r *run, drafts []flow.Draft) (index int, err error) {
	index = int(r.next.Load())
	s := r.step(index)
	acted := slices.ContainsFunc(drafts, func(d flow.Draft) bool { return d.Commits() || d.Navigates() })
	switch {
	case r.delivered || slices.ContainsFunc(drafts, s.DoneBy):
		return index + 1, nil
	case !acted || !s.Commits():
		return index, nil
	}
	// An agent performs the step itself when the element has changed. If the recorded element is there now, the agent
	// may only have removed an obstacle.
	if s.Target != nil && c.useTabOf(r) == nil {
		err = c.Read(func(ctx context.Context) error {
			_, err := c.View.Locate(ctx, *s.Target)
			return err
		})
		if code := fault.CodeOf(err); code == fault.TargetNotFound && r.stop.code == code && slices.ContainsFunc(drafts, s.ResembledBy) {
			return index + 1, nil
		}
	}
	return index, invalid("It is not clear whether you have done step %d, %s. Resume with from %d to run it, or from %d if it is done.", index+1, s, index+1, index+2)
}

// repaired is the flow with what the agent did at each stop.
func (r *run) repaired(composer flow.Composer) (flow.Flow, error) {
	if r.going() || r.stop != nil {
		return flow.Flow{}, invalid("%q has not run to its end. Resume it, and then save the repair; or give steps to replace it.", r.Name)
	}
	composer.Params = r.values
	return r.Flow.Repaired(r.repairs, composer)
}

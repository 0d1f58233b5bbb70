package replay

import (
	"cmp"
	"context"
	"slices"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/flows/flow"
)

// Resume goes on after the stop that an agent was told of, at step number from or where it should. If there is no such
// stop, it returns the latest run as it is.
//
// A stopped run never changes. A resume makes a new one, which takes its place only if no other has, so however many
// calls resume a stop, one run follows it.
func (e *Engine) Resume(in *step.Session, from int) (latest *Run, err error) {
	own := e.copyOfActivity(in.Agent)
	stopped := own.run
	switch {
	case stopped == nil:
		return nil, fault.Invalid("You have no run to resume; a restart of Pillion ends them. " +
			"Look at the page, and finish the job yourself or run the flow again.")
	case !own.told || stopped.Stop == nil:
		return stopped, nil
	}
	next := from - 1
	if from <= 0 {
		if next, err = stopped.whereToResume(in, own.drafts); err != nil {
			return nil, err
		}
	}
	resumed, err := stopped.resumedAt(next, own.drafts)
	if err != nil {
		return nil, err
	}
	e.with(in.Agent, func(now *activity) {
		if now.run == stopped {
			err = e.startLocked(now, resumed)
		}
		latest = cmp.Or(now.run, stopped)
	})
	return latest, err
}

// resumedAt returns the run that goes on at an index, after what the agent has done meanwhile.
func (r *Run) resumedAt(next int, drafts []flow.Draft) (*Run, error) {
	stop := int(r.index.Load())
	earliest := stop
	if r.Delivered {
		earliest++
	}
	if next < earliest || next > len(r.Flow.Steps) {
		return nil, fault.Invalid("from must be %d to %d: a step that has run or was sent is never repeated.",
			earliest+1, len(r.Flow.Steps)+1)
	}
	p := r.progress
	p.tabs, p.files, p.repairs = slices.Clone(p.tabs), slices.Clone(p.files), slices.Clone(p.repairs)
	p.unchecked, p.unclaimed.toasts = slices.Clone(p.unchecked), slices.Clone(p.unclaimed.toasts)
	p.unclaimed.writes, p.said = nil, ""
	if len(drafts) > 0 || next > earliest {
		p.repairs = append(p.repairs,
			flow.Repair{Index: earliest, Dropped: next - earliest, Drafts: drafts, Unmet: r.Delivered, Tabs: r.tabs})
	}
	for _, d := range drafts {
		for _, id := range []string{d.TabID, d.Followed.Opened} {
			if id != "" && !slices.Contains(p.tabs, id) && len(p.tabs) <= p.Flow.LastTab(next) {
				p.tabs = append(p.tabs, id)
			}
		}
	}
	for index := stop; index < next; index++ {
		p.unchecked = append(p.unchecked, index+1)
	}
	resumed := &Run{progress: p}
	resumed.index.Store(int64(next))
	return resumed, nil
}

// whereToResume decides whether what the agent did since a stop performed the stopped step. It refuses to guess.
func (r *Run) whereToResume(in *step.Session, drafts []flow.Draft) (index int, err error) {
	s, number := r.At()
	acted := slices.ContainsFunc(drafts, func(d flow.Draft) bool { return d.Commits() || d.Navigates() })
	switch {
	case r.Delivered || slices.ContainsFunc(drafts, s.DoneBy):
		return number, nil
	case !acted || !s.Commits():
		return number - 1, nil
	}
	// An agent performs the step itself when the element has changed. If the recorded element is there now, the agent
	// may only have removed an obstacle.
	if s.Target != nil && r.Stop.Code == fault.TargetNotFound && slices.ContainsFunc(drafts, s.ResembledBy) && r.EnterStop(in) {
		if err := in.Read(func(ctx context.Context) error {
			_, err := in.View.Locate(ctx, *s.Target)
			return err
		}); fault.CodeOf(err) == fault.TargetNotFound {
			return number, nil
		}
	}
	return 0, fault.Invalid(
		"It is not clear whether you have done step %d, %s. Resume with from %d to run it, or from %d if it is done.",
		number, s, number, number+1)
}

// EnterStop enters the tab of the step at which a run stopped, or else the current one, and reports whether it could.
func (r *Run) EnterStop(in *step.Session) bool {
	if s, _ := r.At(); s.Tab < len(r.tabs) && !r.Delivered {
		in.TabID = r.tabs[s.Tab]
	} else if in.Control.Current() == nil {
		return false
	}
	return in.Use(control.Read) == nil
}

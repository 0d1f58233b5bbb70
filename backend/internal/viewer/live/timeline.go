package live

import (
	"context"
	"slices"
	"time"

	"pillion/backend/internal/agent/timeline"
)

// Step is one entry of the timeline.
type Step struct {
	ID    int64     `json:"id"`
	Time  time.Time `json:"time"`
	Agent string    `json:"agent"`
	// Turn is the same for the steps of one turn of the agent.
	Turn   int64  `json:"turn"`
	Site   string `json:"site"`
	Verb   string `json:"verb"`
	Object string `json:"object"`
	// Choice is the keys that were pressed, the option, the files, or a dialog's question.
	Choice string `json:"choice"`
	// Secret names the saved sign-in, or the part of one, that was used or asked for.
	Secret string `json:"secret"`
	// Failure is the error as the agent got it. The person is shown Reason, which is a code, and Detail.
	Failure string `json:"failure"`
	Reason  string `json:"reason"`
	Detail  string `json:"detail"`
	// Done is set when the action itself worked, and the Failure came after it.
	Done      bool `json:"done"`
	Thumbnail bool `json:"thumbnail"`
}

// Newest asks for the latest steps, newest first.
type Newest struct {
	Limit int `json:"limit"`
}

func (v timelineCommands) timeline(_ context.Context, args Newest) (steps []Step, _ error) {
	// A step is stored when it ends, which is after the take-over that cut it short.
	entries := v.server.Timeline.Entries()
	slices.SortStableFunc(entries, func(a, b timeline.Entry) int { return a.Time.Compare(b.Time) })
	for _, e := range slices.Backward(entries) {
		if len(steps) >= args.Limit {
			break
		}
		steps = append(steps, Step{
			e.ID, e.Time, e.Agent, e.Turn, e.Site, e.Verb, e.Object, e.Choice, e.Secret, e.Failure, e.Reason, e.Detail, e.Done,
			e.ThumbnailBytes > 0 && v.mayOpen(e.Site) == nil,
		})
	}
	return steps, nil
}

// StepID names a Step.
type StepID struct {
	ID int64 `json:"id"`
}

func (v timelineCommands) thumbnail(_ context.Context, args StepID) ([]byte, error) {
	ofFile := func(e timeline.Entry) bool { return e.ID == args.ID && v.mayOpen(e.Site) != nil }
	if !v.local && slices.ContainsFunc(v.server.Timeline.Entries(), ofFile) {
		return nil, nil
	}
	return v.server.Timeline.Thumbnail(args.ID), nil
}

func (v timelineCommands) clearTimeline(context.Context, none) error {
	return v.server.Timeline.Clear()
}

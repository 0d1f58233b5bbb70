package script

import "context"

// Ping makes one round trip, after which all that the script sent earlier has arrived.
func (e Engine) Ping(ctx context.Context) error { return e.world.Ask(ctx, nil, "ping") }

// HasEntries reports whether anyone has typed or chosen something in the document.
func (e Engine) HasEntries(ctx context.Context) (bool, error) {
	return ask[bool](ctx, e.world, "hasEntries")
}

// Frame waits for the next animation frame.
func (e Engine) Frame(ctx context.Context) error { return e.world.Ask(ctx, nil, "frame") }

// BeginAction counts DOM changes as an action's own, for at most timeoutMs.
func (e Engine) BeginAction(ctx context.Context, timeoutMs int64) error {
	return e.world.Ask(ctx, nil, "beginAction", timeoutMs)
}

// EndAction undoes BeginAction.
func (e Engine) EndAction() { e.world.Tell("endAction") }

// NextChange waits for a DOM change or the timeout. It is false in a frame that cannot wait.
func (e Engine) NextChange(ctx context.Context, timeoutMs int64) (bool, error) {
	return ask[bool](ctx, e.world, "nextChange", timeoutMs)
}

// Change is what one animation frame showed of an action's effects.
type Change struct {
	Busy    bool `json:"busy"`
	Drawing bool `json:"drawing"`
	// Changed is set once the action has changed anything.
	Changed  bool `json:"changed"`
	Download bool `json:"download"`
}

// Changing waits up to patienceMs for the action's first effect, and then for a frame.
func (e Engine) Changing(ctx context.Context, patienceMs int64) (Change, error) {
	return ask[Change](ctx, e.world, "changing", patienceMs)
}

// WatchTimers has the script report the timer calls that arrive as events of this name.
func (e Engine) WatchTimers(ctx context.Context, eventName string) error {
	return e.world.Ask(ctx, nil, "watchTimers", eventName)
}

// Changes lists where the DOM has changed.
type Changes struct {
	Sequence int  `json:"sequence"`
	Redraws  int  `json:"redraws"`
	Overflow bool `json:"overflow"`
	// Reshaped is set when more than text changed.
	Reshaped bool   `json:"reshaped"`
	Title    string `json:"title"`
	Added    []Node `json:"added"`
	Touched  []Node `json:"touched"`
	Removed  []Node `json:"removed"`
	Hidden   []Node `json:"hidden"`
	// Restless are the elements that changed independently of the action.
	Restless []Node `json:"restless"`
}

// ChangesSince lists what changed after an earlier Sequence.
func (e Engine) ChangesSince(ctx context.Context, sequence int) (Changes, error) {
	return ask[Changes](ctx, e.world, "changesSince", sequence)
}

// Heirs lists each node that a redraw replaced, followed by the one that stands for it.
type Heirs struct {
	Count int    `json:"count"`
	Nodes []Node `json:"nodes"`
}

// HeirsSince covers the redraws after an earlier Count.
func (e Engine) HeirsSince(ctx context.Context, count int) (Heirs, error) {
	return ask[Heirs](ctx, e.world, "heirsSince", count)
}

// IsRestyled reports whether the target of the last press has another class or picture now.
func (e Engine) IsRestyled(ctx context.Context, target Node) (bool, error) {
	return ask[bool](ctx, e.world, "isRestyled", target)
}

// ReportTitle has the script send the title now and whenever it changes.
func (e Engine) ReportTitle() { e.world.Tell("reportTitle") }

// BeginGlance notes the state that LooksDifferent and Glance go by.
func (e Engine) BeginGlance(ctx context.Context) error { return e.world.Ask(ctx, nil, "beginGlance") }

// LooksDifferent reports whether the drawn text has changed since BeginGlance, or with focus, the focus.
func (e Engine) LooksDifferent(ctx context.Context, focus bool) (bool, error) {
	return ask[bool](ctx, e.world, "looksDifferent", focus)
}

// Glance is what a brief reply reads of a document.
type Glance struct {
	Title    string `json:"title"`
	Warnings []Node `json:"warnings"`
}

// Glance finds the places that may warn.
func (e Engine) Glance(ctx context.Context) (Glance, error) {
	return ask[Glance](ctx, e.world, "glance")
}

package control

import (
	"context"

	"pillion/backend/internal/base/fault"
)

// Exclusively runs do, such as a restart, once the running calls have finished. New calls wait for it.
func (h *Hub) Exclusively(ctx context.Context, do func() error) error {
	if err := h.await(ctx, func() bool {
		free := !h.pausing
		h.pausing = true
		return free
	}); err != nil {
		return err
	}
	defer h.update(func() { h.pausing = false })
	if err := h.await(ctx, func() bool { return h.busyLocked(nil) == 0 }); err != nil {
		return err
	}
	return do()
}

// busyLocked counts the calls that a restart would disturb; a call that waits for the person does not count.
func (h *Hub) busyLocked(except *Call) (busy int) {
	for call := range h.calls {
		if call != except && !call.asking {
			busy++
		}
	}
	return busy
}

// Restart restarts Pillion's own browser, unless other calls are running or the person has taken over.
func (c *Call) Restart() (refusal error) {
	h := c.hub
	h.update(func() {
		for _, state := range h.tabs {
			if state.hold != 0 {
				refusal = tookOver("a tab")
			}
		}
		switch busy := h.busyLocked(c); {
		case refusal != nil:
		case h.holdAll:
			refusal = tookOver("every tab")
		case busy > 0 || h.pausing:
			refusal = fault.Advised(fault.NotAllowed, fault.AwaitIdleAgents,
				"Other calls are running, and a restart would break them.")
		default:
			h.pausing = true
		}
	})
	if refusal != nil {
		return refusal
	}
	defer h.update(func() { h.pausing = false })
	return h.config.Browsers.Restart(c.ctx)
}

package page

import (
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/cdp"
)

// adopt sets up the tab's own session or a cross-site frame's, and resumes it once its gate is up.
func (p *Page) adopt(s *cdp.Session) {
	p.mu.Lock()
	p.sessions[s] = &sessionState{worlds: map[runtime.ExecutionContextID]*World{}}
	hideChooser := p.intercepts > 0
	p.mu.Unlock()

	p.watchFrames(s)
	p.watchWorlds(s)
	p.watchChooser(s)
	neverPause(s)
	p.config.Prepare(s, "")
	need(p, s, cdppage.Enable, cdppage.EnableParams{})
	need(p, s, cdppage.SetLifecycleEventsEnabled, cdppage.SetLifecycleEventsEnabledParams{Enabled: true})
	cdp.Send(s, cdppage.SetInterceptFileChooserDialog, cdppage.SetInterceptFileChooserDialogParams{Enabled: hideChooser})
	p.recordRequests(s)
	p.Console.listen(s)
	p.watchAsking(s)
	p.WebTools.watch(s)
	awaitGate := p.interceptor.listen(s)
	p.preloadEngine(s)
	need(p, s, target.SetAutoAttach, target.SetAutoAttachParams{
		AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true),
		// Chromium pauses a new worker for the debugger even when the filter leaves it out.
		Filter: target.Filter{{Type: "iframe"}, {Type: "worker"}, {Type: "worklet"}, {Type: "service_worker"}},
	})
	p.mu.Lock()
	p.emulateLocked(s)
	p.mu.Unlock()
	p.readFrameTree(s)
	s.Go(func() {
		if awaitGate(p.life) == nil {
			need(p, s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
		}
	})
}

// need sends a command without which the tab would hang, miss an action's effects, or load what the gate forbids.
func need[P, R any](p *Page, s *cdp.Session, command cdp.Command[P, R], params P) cdp.Reply[R] {
	return cdp.Tell(s, command, params, func(refusal error) {
		p.noteRefused(s, refusal, func() { need(p, s, command, params) })
	})
}

func (p *Page) noteRefused(s *cdp.Session, refusal error, again func()) {
	p.update(func(state *State) {
		p.redo = append(p.redo, again)
		// A refusal from one frame, which may have crashed, does not block the rest of the page.
		if s == p.session {
			state.Unready = fault.New(fault.BrowserUnavailable,
				"The browser refused to set the tab up (%w). Call again; if it repeats, close the tab.", refusal)
		}
	})
}

// Mend resends the set-up commands that the browser refused, and the permissions, which another tab may have reset.
func (p *Page) Mend() {
	p.permissions.grant(p.State().URL)
	var redo []func()
	p.update(func(state *State) { redo, p.redo, state.Unready = p.redo, nil, nil })
	for _, again := range redo {
		again()
	}
}

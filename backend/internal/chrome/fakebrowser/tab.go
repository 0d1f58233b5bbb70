package fakebrowser

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
)

// Tab is one tab, which shows the same form at every address. An address with "down" in it fails to load.
type Tab struct {
	Target  driver.TargetID
	Context driver.ContextID

	browser *Browser
	opener  driver.TargetID

	mu        sync.Mutex
	session   *cdp.Session
	url       string
	pending   string
	loads     int
	requests  int
	crashed   bool
	hung      bool
	dialog    bool
	console   []string
	emulated  []string
	form      form
	saw       []string
	reactions map[string]func()
}

func (t *Tab) info() driver.TabInfo {
	t.mu.Lock()
	defer t.mu.Unlock()
	return driver.TabInfo{ID: t.Target, Opener: t.opener, Context: t.Context, URL: t.url}
}

func (t *Tab) sessionID() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.session == nil {
		return ""
	}
	return string(t.session.ID())
}

// URL is the address that the tab shows.
func (t *Tab) URL() string { return t.info().URL }

// Saw lists the input that the page has had, such as "press Pay", "click Pay" and "text Name abc".
func (t *Tab) Saw() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clip(t.saw)
}

// Emulated lists the emulation that the present session was sent.
func (t *Tab) Emulated() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.emulated)
}

// On has the page react whenever it sees this input.
func (t *Tab) On(input string, react func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.reactions == nil {
		t.reactions = map[string]func(){}
	}
	t.reactions[input] = react
}

// Close closes the tab, as its page or the person might.
func (t *Tab) Close() {
	b := t.browser
	b.mu.Lock()
	b.tabs = slices.DeleteFunc(b.tabs, func(other *Tab) bool { return other == t })
	b.mu.Unlock()
	t.detach()
	b.current().events.TabClosed(t.Target)
}

func (t *Tab) detach() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.session != nil {
		t.session.End(cdp.ErrDetached)
	}
	t.session = nil
}

// OpenPopup opens a tab from this one.
func (t *Tab) OpenPopup() *Tab {
	t.locked(func() { t.emit("Page.windowOpen", object{"url": "about:blank"}) })
	return t.browser.current().open(t.Target, t.Context)
}

func (t *Tab) locked(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
}

// Crash ends the tab's renderer, which answers nothing more.
func (t *Tab) Crash() {
	t.locked(func() {
		t.crashed = true
		t.emit("Inspector.targetCrashed", object{})
	})
}

// Hang starts a script that only ends when it is terminated.
func (t *Tab) Hang() { t.locked(func() { t.hung = true }) }

// Alert opens a dialog.
func (t *Tab) Alert(message string) {
	t.locked(func() {
		t.dialog = true
		t.emit("Page.javascriptDialogOpening", object{"type": "alert", "message": message})
	})
}

// Log writes an error to the console.
func (t *Tab) Log(text string) {
	t.locked(func() {
		t.console = append(t.console, text)
		t.emitConsole(text)
	})
}

// SetTimeout reports a timer that an input's handler set.
func (t *Tab) SetTimeout(delay time.Duration, fire func()) {
	report := func(timers string, args ...any) {
		t.locked(func() { t.send(`{"timers":` + fmt.Sprintf(timers, args...) + `}`) })
	}
	report(`{"set":[{"id":%[1]d,"delay":%[1]d,"origin":"%[1]d","inInput":true}]}`, delay.Milliseconds())
	time.AfterFunc(delay, func() {
		report(`{"firing":%d}`, delay.Milliseconds())
		fire()
		report(`{"fired":%d}`, delay.Milliseconds())
	})
}

// Scroll reports that the page has been scrolled that far down.
func (t *Tab) Scroll(y int) {
	t.locked(func() { t.send(fmt.Sprintf(`{"scrolled":{"x":0,"y":%d}}`, y)) })
}

// send is a message from the engine.
func (t *Tab) send(payload string) {
	t.emit("Runtime.bindingCalled", object{"name": "pillionSend", "executionContextId": t.world(), "payload": payload})
}

func (t *Tab) emitConsole(text string) {
	t.emit("Console.messageAdded", object{"message": object{"level": "error", "text": text}})
}

// Request makes a request of a type, such as Fetch or Image, that takes the given time.
func (t *Tab) Request(kind, url string, takes time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.requests++
	id := fmt.Sprint("request-", t.requests)
	t.emit("Network.requestWillBeSent", object{
		"requestId": id, "loaderId": t.loader(t.loads), "type": kind, "request": object{"url": url, "method": "GET"},
	})
	time.AfterFunc(takes, func() {
		t.locked(func() {
			t.emit("Network.responseReceived", object{"requestId": id, "response": object{"status": 200}})
			t.emit("Network.loadingFinished", object{"requestId": id})
		})
	})
}

// Go navigates, as a link does.
func (t *Tab) Go(url string) { t.locked(func() { t.navigate(url) }) }

func (t *Tab) emit(method string, params object) {
	if t.session != nil {
		t.browser.current().say(object{"sessionId": t.session.ID(), "method": method, "params": params})
	}
}

func (t *Tab) loader(load int) string { return fmt.Sprint(t.Target, "-load-", load) }

func (t *Tab) frame() object {
	return object{"id": t.Target, "loaderId": t.loader(t.loads), "url": t.url}
}

// navigate goes as far as the address gate.
func (t *Tab) navigate(url string) {
	t.pending = url
	t.emit("Page.frameStartedNavigating", object{
		"frameId": t.Target, "url": url, "loaderId": t.loader(t.loads + 1), "navigationType": "differentDocument",
	})
	t.emit("Fetch.requestPaused", object{
		"requestId": "paused", "frameId": t.Target, "resourceType": "Document", "request": object{"url": url},
	})
}

func (t *Tab) commit() {
	t.loads++
	t.url, t.crashed, t.hung, t.console, t.form = t.pending, false, false, nil, form{}
	frame, loader := t.frame(), t.loader(t.loads)
	if strings.Contains(t.url, "down") {
		frame["unreachableUrl"] = t.url
		t.emit("Network.loadingFailed", object{"requestId": loader, "errorText": "net::ERR_CONNECTION_REFUSED"})
	} else {
		t.emit("Network.responseReceived", object{"requestId": loader, "response": object{"status": 200}})
	}
	t.emit("Page.frameNavigated", object{"frame": frame})
	t.emit("Page.frameStoppedLoading", object{"frameId": t.Target})
}

// byBrowser are the commands that the browser's own process answers, whatever state the renderer is in.
var byBrowser = []string{
	"Page.navigate", "Page.reload", "Page.getNavigationHistory", "Page.handleJavaScriptDialog", "Page.stopLoading",
	"Fetch.continueRequest", "Fetch.failRequest", "Runtime.terminateExecution",
}

func (t *Tab) answers(command Command) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return !t.crashed && !t.hung && !t.dialog || slices.Contains(byBrowser, command.Method)
}

// answer carries a command out, and returns its reply.
func (t *Tab) answer(command Command) object {
	if !t.answers(command) {
		return nil
	}
	t.mu.Lock()
	earlier := len(t.saw)
	result, refusal := t.protocol(command)
	var reactions []func()
	for _, input := range t.saw[earlier:] {
		if react := t.reactions[input]; react != nil {
			reactions = append(reactions, react)
		}
	}
	t.mu.Unlock()
	for _, react := range reactions {
		react()
	}
	if refusal != "" {
		return object{"error": object{"code": -32000, "message": refusal}}
	}
	return object{"result": result}
}

func (t *Tab) protocol(c Command) (result object, refusal string) {
	if function, isScript := strings.CutPrefix(c.Method, "engine."); isScript {
		return packed(t.engine(function, c)), ""
	}
	switch p := c.params; c.Method {
	case "Page.getFrameTree":
		return object{"frameTree": object{"frame": t.frame()}}, ""
	case "Page.createIsolatedWorld":
		return object{"executionContextId": t.world()}, ""
	case "DOM.resolveNode":
		return object{"object": object{"objectId": fmt.Sprint(p.Node)}}, ""
	case "DOM.describeNode":
		return object{"node": object{}}, ""
	case "Runtime.evaluate":
		if p.ReplMode {
			t.see("script", p.Expression)
		}
		return object{"result": object{}}, ""
	case "Runtime.callFunctionOn":
		return object{"result": object{"value": object{"json": "1"}}}, ""
	case "Runtime.terminateExecution":
		t.hung = false
	case "Accessibility.enable", "Page.captureScreenshot":
		return nil, "not in this browser"
	case "Console.enable":
		for _, text := range t.console {
			t.emitConsole(text)
		}
	case "Emulation.setDeviceMetricsOverride":
		t.emulated = append(t.emulated, fmt.Sprint("width ", p.Width))
	case "Emulation.setEmulatedMedia":
		t.emulated = append(t.emulated, "scheme "+p.Features[0].Value)
	case "Page.navigate":
		t.navigate(p.URL)
	case "Page.reload":
		t.navigate(t.url)
	case "Fetch.continueRequest":
		t.commit()
	case "Fetch.failRequest":
		t.emit("Network.loadingFailed", object{"requestId": t.loader(t.loads + 1), "errorText": "net::ERR_ABORTED"})
	case "Page.handleJavaScriptDialog":
		t.dialog = false
		t.see("answer", p.Accept)
		t.emit("Page.javascriptDialogClosed", object{})
	default:
		t.input(c)
	}
	return object{}, ""
}

func (t *Tab) world() int { return t.loads + 1 }

func (t *Tab) see(words ...any) { t.saw = append(t.saw, strings.TrimSpace(fmt.Sprintln(words...))) }

package bridge

import (
	"errors"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
)

// After the handshake the socket carries DevTools protocol messages. Those with a session
// go to chrome.debugger; the rest are below. frontend/extension/protocol.ts is the other half.

// protocolVersion changes only when the two halves can no longer work together.
const protocolVersion = 1

var (
	ping        = cdp.Command[cdp.Empty, cdp.Empty]{Method: "Bridge.ping"}
	setStatus   = cdp.Command[status, cdp.Empty]{Method: "Bridge.setStatus"}
	pair        = cdp.Command[keys, cdp.Empty]{Method: "Bridge.pair"}
	reportTabs  = cdp.Command[cdp.Empty, cdp.Empty]{Method: "Bridge.reportTabs"}
	openTab     = cdp.Command[cdp.Empty, tabRef]{Method: "Bridge.openTab"}
	closeTab    = cdp.Command[tabRef, cdp.Empty]{Method: "Bridge.closeTab"}
	attach      = cdp.Command[lease, cdp.Empty]{Method: "Bridge.attach"}
	detach      = cdp.Command[lease, cdp.Empty]{Method: "Bridge.detach"}
	glance      = cdp.Command[tabRef, picture]{Method: "Bridge.glance"}
	showControl = cdp.Command[control, cdp.Empty]{Method: "Bridge.showControl"}
	lendCookies = cdp.Command[lending, loan]{Method: "Bridge.lendCookies"}
	endLending  = cdp.Command[cdp.Empty, cdp.Empty]{Method: "Bridge.endLending"}

	askedAgain      = cdp.Event[cdp.Empty]{Method: "Bridge.askedAgain"}
	renamed         = cdp.Event[naming]{Method: "Bridge.renamed"}
	tabReported     = cdp.Event[tabReport]{Method: "Bridge.tab"}
	tabClosed       = cdp.Event[tabRef]{Method: "Bridge.tabClosed"}
	tabUsed         = cdp.Event[tabRef]{Method: "Bridge.tabUsed"}
	detached        = cdp.Event[lease]{Method: "Bridge.detached"}
	takenOver       = cdp.Event[cdp.Empty]{Method: "Bridge.takenOver"}
	downloadChanged = cdp.Event[downloadReport]{Method: "Bridge.download"}
)

// status is what the pop-up shows.
type status struct {
	State   string `json:"state"`
	Code    string `json:"code,omitempty"`
	Browser string `json:"browser,omitempty"`
	Problem string `json:"problem,omitempty"`
}

type keys struct {
	Server  string `json:"serverKey"`
	Profile string `json:"profileKey"`
}

type naming struct {
	Name string `json:"name"`
}

// A tab's id is the browser's number for it, which can be reused, and a fence, which cannot.
type tabRef struct {
	Tab driver.TargetID `json:"tab"`
}

type tabReport struct {
	Tab    driver.TargetID `json:"tab"`
	Opener driver.TargetID `json:"opener"`
	URL    string          `json:"url"`
	Title  string          `json:"title"`
}

type lease struct {
	Tab     driver.TargetID `json:"tab"`
	Session cdp.SessionID   `json:"session"`
	// Reason is a key of refusals, when the browser ended the lease.
	Reason string `json:"reason,omitempty"`
}

type picture struct {
	JPEG []byte `json:"jpeg"`
}

type control struct {
	Tabs []driver.TargetID `json:"tabs"`
	Held bool              `json:"held"`
}

type lending struct {
	Sites []string `json:"sites"`
}

type loan struct {
	Agreed  bool            `json:"agreed"`
	Cookies []driver.Cookie `json:"cookies"`
}

type downloadReport struct {
	ID       string               `json:"id"`
	Tab      driver.TargetID      `json:"tab"`
	URL      string               `json:"url"`
	Name     string               `json:"name"`
	Path     string               `json:"path"`
	Received int64                `json:"received"`
	Total    int64                `json:"total"`
	State    driver.DownloadState `json:"state"`
}

const (
	reasonClosed    = "closed"
	reasonCancelled = "cancelled"
)

// refusals are the reasons that the extension gives for not working on a tab.
var refusals = map[string]error{
	reasonClosed: fault.Advised(fault.TabClosed, fault.ChooseAnotherTab, "The tab has been closed (%w).", cdp.ErrDetached),
	reasonCancelled: fault.New(fault.UserTookOver,
		"The person cancelled debugging in their browser. Wait until they hand the tab back in Pillion."),
	"fence": fault.Advised(fault.TabFenceChanged, fault.ListTabs,
		"The browser has given this tab's number to another tab, which was left alone."),
	"restricted": fault.New(fault.NotAllowed,
		"The tab shows a page that the browser closes to extensions, such as its settings, a warning, "+
			"its store or a local file. Use another tab, or ask the person."),
	"certificate": fault.New(fault.NavigationFailed,
		"The site's certificate is not trusted, and the browser shows its own warning in this tab. "+
			"Only the person can go past it; or go on in a new tab."),
	"foreignFrame": fault.New(fault.NotAllowed,
		"The page holds a frame of another extension, such as a password manager's menu, and the browser then "+
			"refuses to debug it. Ask the person to close that menu or turn that extension off for this site."),
	"discarded": fault.New(fault.BrowserUnavailable,
		"The browser has discarded this tab to save memory. Open its address in a new tab, or ask the person to click the tab."),
	"busy": fault.New(fault.BrowserUnavailable,
		"Another debugger is attached to this tab. Ask the person to close it, or use another tab."),
}

// explain gives a failed command's error a code.
func explain(err error) error {
	refused, ok := errors.AsType[*cdp.Error](err)
	if !ok {
		return err
	}
	if known := refusals[refused.Message]; known != nil {
		return known
	}
	return fault.New(fault.BrowserUnavailable, "The person's browser refused: %.300q. Try again, or ask the person.",
		refused.Message)
}

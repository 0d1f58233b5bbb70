package live

import (
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/viewer/input"
	"pillion/backend/internal/viewer/recent"
)

// An event is a message to a viewer. It travels as {"event": name, "data": …}.
type event interface{ eventName() string }

func (State) eventName() string     { return "state" }
func (Setup) eventName() string     { return "setup" }
func (Reply) eventName() string     { return "reply" }
func (Icon) eventName() string      { return "icon" }
func (Ripple) eventName() string    { return "ripple" }
func (Hover) eventName() string     { return "hover" }
func (Caret) eventName() string     { return "caret" }
func (Popup) eventName() string     { return "popup" }
func (Clipboard) eventName() string { return "clipboard" }

// State is all that a viewer draws around the page. It is sent whole whenever it differs.
type State struct {
	Lang      string            `json:"lang"`
	Browser   BrowserState      `json:"browser"`
	Tabs      []Tab             `json:"tabs"`
	Viewed    string            `json:"viewed"`
	HeldAll   bool              `json:"heldAll"`
	Agents    []Agent           `json:"agents"`
	Requests  []Ask             `json:"requests"`
	Approvals []Approval        `json:"approvals"`
	Downloads []recent.Download `json:"downloads"`
	// Following names the agent that this viewer stays with.
	Following string `json:"following"`
	// CanReopen is set while a closed tab is remembered.
	CanReopen bool `json:"canReopen"`
	// SettingsFile is what is wrong in settings.json. Agents are refused while it has mistakes.
	SettingsFile settings.Findings `json:"settingsFile"`
	// Profiles names the additional persistent profiles.
	Profiles []string `json:"profiles"`
	// Timeline changes whenever the timeline does, and is 0 while that is empty.
	Timeline int64 `json:"timeline"`
}

// BrowserState describes Pillion's own Chromium, on the viewed tab's profile.
type BrowserState struct {
	Phase    string          `json:"phase" enum:"closed,starting,running,missing,failed"`
	Error    *phrase.Message `json:"error"`
	Windowed bool            `json:"windowed"`
	// SignedOut is set while a browser runs without its cookies, because the keychain was locked.
	SignedOut bool `json:"signedOut"`
}

// Tab is one tab of any browser.
type Tab struct {
	ID string `json:"id"`
	// Browser is the name of the browser that has the tab, or empty for Pillion's own.
	Browser string `json:"browser"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	// Context names the throw-away cookies and storage that it uses, if any.
	Context string `json:"context"`
	// Typed is the address that the person gave, while it loads.
	Typed string `json:"typed"`
	// Document changes whenever the tab shows a new one.
	Document int64 `json:"document"`
	// Status is the document's HTTP status, or 0.
	Status int `json:"status"`
	// Hung is set while the page does not take the person's input.
	Hung bool `json:"hung"`
	// Blank is set while the tab has nothing to show, so the viewer draws its own page.
	Blank        bool   `json:"blank"`
	Loading      bool   `json:"loading"`
	CanGoBack    bool   `json:"canGoBack"`
	CanGoForward bool   `json:"canGoForward"`
	Crashed      bool   `json:"crashed"`
	LoadError    string `json:"loadError"`
	// BadCertificate is set while the page is shown under an exception that the person made.
	BadCertificate bool    `json:"badCertificate"`
	Mac            bool    `json:"mac"`
	Mobile         bool    `json:"mobile"`
	Zoom           float64 `json:"zoom"`
	// Unavailable says why the tab cannot be shown.
	Unavailable *phrase.Message `json:"unavailable"`
	Alterations []Alteration    `json:"alterations"`
	// Sealed is the site on which the typing of a password has been stopped.
	Sealed string `json:"sealed"`

	Owner string `json:"owner"`
	Held  bool   `json:"held"`
	// Hold is a number shared by the tabs that are handed back together.
	Hold               int64               `json:"hold"`
	Activity           *Activity           `json:"activity"`
	Ask                *Ask                `json:"ask"`
	Prompt             *Prompt             `json:"prompt"`
	PermissionRequests []PermissionRequest `json:"wishes"`
}

// Agent is an agent that has contacted Pillion.
type Agent struct {
	Name string `json:"name"`
	// Tab is its current tab, or empty.
	Tab string `json:"tab"`
}

// Activity is what an agent is doing in a tab.
type Activity struct {
	Agent  string `json:"agent"`
	Verb   string `json:"verb"`
	Object string `json:"object"`
	// Driving is set while the person's input is dropped.
	Driving bool `json:"driving"`
}

// Ask is an agent's request for the person's help.
type Ask struct {
	Agent   string `json:"agent"`
	Message string `json:"message"`
	Tab     string `json:"tab"`
}

// Prompt is a question from the page that headless Chromium cannot draw.
type Prompt struct {
	ID      int64  `json:"id"`
	Kind    string `json:"kind" enum:"alert,confirm,prompt,beforeunload,repost,auth,file,files"`
	URL     string `json:"url"`
	Message string `json:"message"`
	Default string `json:"default"`
	// Refused is set when a sign-in is asked for again, because the last answer was wrong.
	Refused bool `json:"refused"`
}

// Approval is a question about what an agent may do. See control.Topic.
type Approval struct {
	ID     int64  `json:"id"`
	Agent  string `json:"agent"`
	Site   string `json:"site"`
	SignIn string `json:"signIn"`
	Topic  string `json:"topic" enum:",text,local,flow"`
	From   string `json:"from"`
	Text   string `json:"text"`
}

// Reply answers the command that carried this ID. ID 0 reports the failure of a command without one.
type Reply struct {
	ID     int64           `json:"id"`
	Result any             `json:"result"`
	Error  *phrase.Message `json:"error"`
}

// Icon is a tab's favicon as a data URL, or empty when it has none.
type Icon struct {
	Tab string `json:"tab"`
	URL string `json:"url"`
}

// Ripple marks where an agent clicked in the viewed tab.
type Ripple struct {
	At page.Point `json:"at"`
}

// What the page's overlay reports.
type (
	Hover     input.Hover
	Caret     input.Caret
	Popup     input.Popup
	Clipboard input.Clipboard
)

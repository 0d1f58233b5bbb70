package input

import "pillion/backend/internal/tab/page"

// Hover describes what is under the person's pointer.
type Hover struct {
	Cursor string `json:"cursor"`
	Title  string `json:"title"`
	Link   string `json:"link"`
}

// Caret says whether the page takes text now, and where.
type Caret struct {
	Editable  bool   `json:"editable"`
	InputMode string `json:"inputMode"`
	// Secret is set for a password, which no keyboard may correct or learn.
	Secret bool      `json:"secret"`
	Box    page.Rect `json:"box"`
}

// Popup is something that Chromium would draw outside the page. Kind "none" closes it.
type Popup struct {
	Kind  string    `json:"kind" enum:"none,select,suggestions,date,datetime-local,month,week,time,color,menu"`
	Box   page.Rect `json:"box"`
	Value string    `json:"value"`
	Min   string    `json:"min"`
	Max   string    `json:"max"`
	Step  string    `json:"step"`
	// Base is the value that steps count from.
	Base    string   `json:"base"`
	Options []Option `json:"options"`
	// The rest describes what a menu was opened on.
	Link     string `json:"link"`
	Image    bool   `json:"image"`
	Editable bool   `json:"editable"`
	Selected bool   `json:"selected"`
	// PDF is set for the PDF viewer, which keeps its selection to itself and is edited by keys alone.
	PDF bool `json:"pdf"`
}

// Option is one choice of a select or a datalist.
type Option struct {
	Value    string `json:"value"`
	Label    string `json:"label"`
	Group    string `json:"group"`
	Disabled bool   `json:"disabled"`
}

// Clipboard is text that the person copied in the page.
type Clipboard struct {
	Text string `json:"text"`
}

// Report is what the overlay script sends: exactly one field is set.
type Report struct {
	Hover     *Hover     `json:"hover,omitzero"`
	Caret     *Caret     `json:"caret,omitzero"`
	Popup     *Popup     `json:"popup,omitzero"`
	Clipboard *Clipboard `json:"clipboard,omitzero"`
	// Copied says that a script has written the browser's clipboard, which the overlay may not read.
	Copied bool `json:"copied,omitzero"`
	// Sealed says that the focus may be inside a closed shadow root, which only Go can open.
	Sealed bool `json:"sealed,omitzero"`
}

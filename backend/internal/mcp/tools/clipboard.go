package tools

import (
	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/browser"
)

type clipboardArgs struct {
	Action string  `json:"action" is:"required" enum:"read,write"`
	Text   *string `json:"text" is:"mayBeEmpty"`
	Common
}

var clipboardTool = define("browser_clipboard", acts,
	"Read or write the browser's clipboard, which ctrl+c and ctrl+v use.", useClipboard)

func useClipboard(c *call, args clipboardArgs) error {
	writing := args.Action == "write"
	if writing && args.Text == nil {
		return fault.Invalid("The action write needs text.")
	}
	id, err := clipboardBrowser(c)
	if err != nil {
		return err
	}
	if !writing {
		args.Text = nil
	}
	text, err := c.Clipboard(id, args.Text)
	if err != nil {
		return err
	}
	switch {
	case writing && quote.Squeeze(text) != quote.Squeeze(*args.Text):
		return fault.New(fault.ValueRejected, "The clipboard did not keep the text. Type it with browser_keys instead.")
	case writing:
		c.reply.sayf("The clipboard holds the %d characters.", quote.Length(*args.Text))
	case text == "":
		c.reply.say("The clipboard holds no text.")
	default:
		c.reply.say(bodyText(c, []byte(text), c.reply.room()-100))
	}
	return nil
}

// clipboardBrowser returns the browser whose clipboard is meant, if agents may use it.
func clipboardBrowser(c *call) (string, error) {
	if c.Hub.State().HoldAll {
		return "", fault.New(fault.UserTookOver, "The person has taken over every tab. Wait for them to hand back.")
	}
	id, current := c.Browsers.OwnID(), c.Settings.Get()
	shared := current.Mode == settings.ModeWindow
	if c.TabID != "" || c.Control.Current() != nil {
		if err := c.Acquire(control.Read); err != nil {
			return "", err
		}
		id = c.Tab.Browser
	}
	for _, info := range c.Browsers.Browsers() {
		if info.ID == id && (info.Status == browser.Running || info.Kind != driver.Own) {
			shared = info.Traits.Windowed || info.Kind == driver.Personal
		}
	}
	if shared && !current.AgentClipboard {
		return "", action.ErrPersonsClipboard
	}
	return id, nil
}

package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/page"
)

const (
	minSide     = 100
	maxSide     = 5000
	maxSlowdown = 20
)

var grantable = []string{
	"clipboard-read", "clipboard-write", "geolocation", "notifications", "persistent-storage", "screen-wake-lock",
}

var phone = page.Viewport{Width: 390, Height: 844}

type size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

type emulateArgs struct {
	Width       int      `json:"width"`
	Height      int      `json:"height"`
	Viewport    size     `json:"viewport" doc:"The same as width and height"`
	Mobile      *bool    `json:"mobile" doc:"Phone viewport, user agent and touch"`
	ColorScheme string   `json:"colorScheme" enum:"light,dark"`
	Latitude    *float64 `json:"latitude"`
	Longitude   *float64 `json:"longitude"`
	Permissions []string `json:"permissions" doc:"To grant this site, such as notifications"`
	Network     string   `json:"network" enum:"offline,3g|slow-3g|slow 3g,slow-4g|slow 4g|fast-3g|fast 3g,fast-4g|fast 4g|4g,normal|online|none"`
	CPU         float64  `json:"cpu" doc:"Times slower"`
	Locale      string   `json:"locale"`
	Timezone    string   `json:"timezone"`
	Reset       bool     `json:"reset"`
	Common
}

var emulateTool = define("browser_emulate", acts,
	"Set the tab's size in CSS pixels, look, location, permissions, speed or locale, until reset.", emulate)

// check rejects arguments that are invalid for any tab, and normalizes the rest.
func (a *emulateArgs) check() error {
	a.Width, a.Height, a.Viewport = cmp.Or(a.Width, a.Viewport.Width), cmp.Or(a.Height, a.Viewport.Height), size{}
	for _, side := range []int{a.Width, a.Height} {
		if side != 0 && (side < minSide || side > maxSide) {
			return fault.Invalid("width and height must be from %d to %d, not %d.", minSide, maxSide, side)
		}
	}
	switch unused := func(degrees *float64) bool { return degrees == nil || *degrees == 0 }; {
	case unused(a.Latitude) && unused(a.Longitude):
		a.Latitude, a.Longitude = nil, nil
	case a.Latitude == nil || a.Longitude == nil:
		return fault.Invalid("latitude and longitude go together. Give both.")
	case math.Abs(*a.Latitude) > 90 || math.Abs(*a.Longitude) > 180:
		return fault.Invalid(
			"latitude runs from -90 to 90 and longitude from -180 to 180, so %g, %g is no place. Check their order.",
			*a.Latitude, *a.Longitude)
	}
	if a.CPU != 0 && (a.CPU < 1 || a.CPU > maxSlowdown) {
		return fault.Invalid("cpu is how many times slower the page runs, from 1 to %d, not %g.", maxSlowdown, a.CPU)
	}
	if a.Locale != "" {
		tag, err := language.Parse(strings.TrimSpace(a.Locale))
		if err != nil {
			return fault.Invalid(`locale cannot be %s. Give a language tag such as "de-DE".`, quote.Value(a.Locale))
		}
		a.Locale = tag.String()
	}
	if a.Timezone = strings.TrimSpace(a.Timezone); reflect.DeepEqual(*a, emulateArgs{Common: a.Common}) {
		return fault.Invalid("Give width and height, mobile, colorScheme, latitude and longitude, permissions, " +
			"network, cpu, locale, timezone, or reset.")
	}
	return nil
}

// over returns the current emulation overridden by the arguments, except for the permissions.
func (a emulateArgs) over(wanted page.Emulation, shown page.Viewport) page.Emulation {
	if a.Reset {
		wanted = page.Emulation{}
	}
	if a.Mobile != nil && *a.Mobile != wanted.Viewport.Mobile {
		if wanted.Viewport = (page.Viewport{}); *a.Mobile {
			wanted.Viewport = phone
		}
		wanted.Viewport.Mobile = *a.Mobile
	}
	if a.Width != 0 || a.Height != 0 {
		current := cmp.Or(wanted.Viewport, shown, page.DefaultViewport)
		wanted.Viewport.Width, wanted.Viewport.Height = cmp.Or(a.Width, current.Width), cmp.Or(a.Height, current.Height)
	}
	if a.Latitude != nil {
		wanted.Location = page.Location{Latitude: *a.Latitude, Longitude: *a.Longitude}
	}
	wanted.ColorScheme, wanted.Locale = cmp.Or(a.ColorScheme, wanted.ColorScheme), cmp.Or(a.Locale, wanted.Locale)
	wanted.Timezone = cmp.Or(a.Timezone, wanted.Timezone)
	if wanted.Network = cmp.Or(a.Network, wanted.Network); wanted.Network == "normal" {
		wanted.Network = ""
	}
	if wanted.CPU = cmp.Or(a.CPU, wanted.CPU); wanted.CPU == 1 {
		wanted.CPU = 0
	}
	return wanted
}

func emulate(c *call, args emulateArgs) (err error) {
	if err := args.check(); err != nil {
		return err
	}
	if err := c.Use(control.Act); err != nil {
		return err
	}
	if err := c.Usable(); err != nil {
		return err
	}
	before := c.Tab.State.Emulation()
	wanted := args.over(before, c.Page.Screen.Viewport())
	if args.Permissions != nil {
		if wanted.Grant, err = grantOf(c, args.Permissions, wanted); err != nil {
			return err
		}
	}
	if args.Reset {
		c.Page.EndOverrides("")
	}
	await := c.Page.Emulate(wanted)
	var shown page.Layout
	if err := c.Read(func(ctx context.Context) (err error) {
		if refusal, refused := errors.AsType[*cdp.Error](await(ctx)); refused {
			c.Page.Emulate(before)
			return fault.Invalid(
				`The browser refused that (%s), so the emulation is as it was. `+
					`A timezone is a name such as "Asia/Tokyo"; `+
					`tabs that share a process can have only one, and one locale.`, refusal.Message)
		}
		if err = action.NextChange(ctx, c.Page); err == nil {
			shown, err = c.Page.Layout(ctx)
		}
		return err
	}); err != nil {
		return err
	}
	text := fmt.Sprintf("The page is laid out at %g×%g", shown.View.Width, shown.View.Height)
	if viewport := wanted.Viewport; viewport.Mobile {
		text += fmt.Sprintf(" on a %d×%d phone screen; reload it if the site chooses by user agent",
			viewport.Width, viewport.Height)
	}
	c.reply.say(text+".", c.inForce(c.Tab, func(a page.Alteration) bool { return a.Kind != "phone" && a.Kind != "viewport" }))
	if args.Locale+args.Timezone != "" {
		c.reply.say("Reload to see what the page wrote or asked for before.")
	}
	if args.Latitude != nil && c.Tab.Kind == driver.Personal {
		c.reply.say("This is the person's own browser, so a site gets the location only once they allow it.")
	}
	return c.show(c.Changes)
}

// grantOf checks the permissions that an agent wants the present site to have. None may expose the person's
// real devices or location.
func grantOf(c *call, asked []string, wanted page.Emulation) (page.Grant, error) {
	origin := page.OriginOf(c.Page.State().URL)
	names := strings.Fields(strings.ToLower(strings.ReplaceAll(strings.Join(asked, " "), ",", " ")))
	for _, name := range names {
		switch {
		case name == "camera" || name == "microphone":
			return page.Grant{}, fault.New(fault.NotAllowed,
				"An agent cannot grant %s, which is the person's real one. Leave it out.", name)
		case !slices.Contains(grantable, name):
			return page.Grant{}, fault.Invalid("permissions cannot have %s. Use any of: %s.",
				quote.Value(name), strings.Join(grantable, ", "))
		case name == "geolocation" && wanted.Location == (page.Location{}):
			return page.Grant{}, fault.Invalid(
				"Without a location, geolocation would give away the person's real one. " +
					"Give latitude and longitude, which also grants it.")
		case strings.HasPrefix(name, "clipboard") && c.Page.Traits().Windowed && !c.Settings.Get().AgentClipboard:
			return page.Grant{}, fault.New(fault.NotAllowed,
				"This browser shares the person's clipboard, which is closed to agents (the setting agentClipboard). "+
					"Leave %s out.", name)
		}
	}
	switch {
	case c.Tab.Kind == driver.Personal:
		return page.Grant{}, fault.New(fault.NotAllowed, "The person's own browser lets only them grant permissions. "+
			"Ask with browser_ask_user, or use Pillion's browser.")
	case origin == "":
		return page.Grant{}, fault.Invalid(
			"Permissions go to the site that the tab shows, and it shows none. Navigate there first.")
	}
	if wanted.Grant.Origin == origin {
		names = append(names, strings.Fields(wanted.Grant.Names)...)
	}
	slices.Sort(names)
	return page.Grant{Origin: origin, Names: strings.Join(slices.Compact(names), " ")}, nil
}

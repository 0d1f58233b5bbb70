package flow

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/tab/action"
)

// mainTarget is the Recorder's name for the first tab. It names a pop-up or a cross-site frame by its present
// address, and does not say which of the two it is.
const mainTarget = "main"

// venue is a tab, or a cross-site frame in it.
type venue struct {
	tab    int
	frames []string
}

func (v venue) movedTo(address string) venue {
	if v.frames != nil {
		v.frames = []string{cmp.Or(pattern.OfAddress(address), pattern.Any)}
	}
	return v
}

var (
	frameAddress = regexp.MustCompile(`(?i)embed|frame|widget|captcha`)
	popupAddress = regexp.MustCompile(`(?i)auth|log-?in|sign-?in|\bsso\b|pop-?up`)
)

func hostOf(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Hostname()
	}
	return ""
}

// domainOf is only a sign of the site, since it knows no public suffixes.
func domainOf(address string) string {
	labels := strings.Split(hostOf(address), ".")
	return strings.Join(labels[max(len(labels)-2, 0):], ".")
}

func (in *importer) venueOf(r recorded) venue {
	name := cmp.Or(r.Target, mainTarget)
	if _, known := in.venues[name]; !known {
		in.venues[name] = in.newVenue(r)
	}
	at := in.venues[name]
	if at.tab > 0 && at.frames == nil {
		in.tabs[at.tab] = name
	}
	return at
}

func (in *importer) newVenue(r recorded) venue {
	last, address, opener := in.last(), r.Target, in.opener()
	before := in.venues[cmp.Or(last.from.Target, mainTarget)]
	frame := venue{before.tab, []string{""}}.movedTo(address)
	sameHost := hostOf(address) == hostOf(in.tabs[before.tab])
	// A frame of the tab's own site has no target, and only a tab is navigated or closed.
	isTab := sameHost || slices.ContainsFunc(in.all[r.number-1:], func(later recorded) bool {
		return later.Target == address && (later.Type == "navigate" || later.Type == "close")
	})
	leftForUnknown := len(last.from.Asserted) > 0 && last.Expect.URL == ""
	switch {
	case before.frames != nil && hostOf(address) == hostOf(last.from.Target):
		return frame
	case in.behind > 0 && (isTab || !frameAddress.MatchString(address)):
		in.behind--
		return in.openByAddress(r,
			"is taken to be in the tab of an earlier middle click or ctrl+click, which a replay cannot follow")
	case before.tab > 0 && before.frames == nil && (sameHost || leftForUnknown):
		if opener != nil && pattern.PagePart(address) != pattern.PagePart(in.tabs[before.tab]) {
			in.note(r, "is taken to be in tab %d still, at a new address. The Recorder writes a further pop-up alike.",
				before.tab)
		}
		return before
	case isTab && opener == nil:
		return in.openByAddress(r, "is in a tab that no recorded step opens")
	case isTab:
	case opener == nil:
		return frame
	case !frameAddress.MatchString(address) && (popupAddress.MatchString(address) || opener.from.within("a") ||
		domainOf(address) == domainOf(in.tabs[before.tab])):
		in.note(r, "is taken to be in a pop-up, but the Recorder writes a frame of %s alike. For a frame, replace tab with "+
			"frames in its steps, and remove the expect that opens it.", hostOf(address))
	default:
		in.note(r, "is taken to be in a frame, but the Recorder writes a pop-up of %s alike. For a pop-up, replace frames with "+
			"tab in its steps, and add opens to the expect of the step before.", hostOf(address))
		return frame
	}
	opener.Expect = Expect{Opens: len(in.tabs), URL: pattern.OfAddress(address)}
	in.tabs = append(in.tabs, address)
	return venue{tab: len(in.tabs) - 1}
}

func (in *importer) openByAddress(r recorded, why string) venue {
	at := venue{tab: len(in.tabs)}
	if in.tabs = append(in.tabs, r.Target); r.Type != "navigate" {
		in.note(r, "%s, so the flow opens its address in a new tab first.", why)
		in.steps = append(in.steps, imported{
			Step: Step{Op: Navigate, Tab: at.tab, URL: pattern.Literal(withoutSecrets(r.Target, in.secrets))},
		})
	}
	return at
}

// opener returns the latest input if it may have opened a pop-up, or nil.
func (in *importer) opener() *imported {
	for i, s := range slices.Backward(in.steps) {
		presses := s.Is(action.Click, action.DoubleClick) || s.Is(action.PressKeys) && s.from.Key != "Tab"
		if presses && s.Expect.isEmpty() {
			return &in.steps[i]
		} else if s.Op != WaitFor && !s.Is(action.Hover) {
			break
		}
	}
	return nil
}

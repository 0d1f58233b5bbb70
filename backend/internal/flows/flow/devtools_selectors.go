package flow

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"pillion/backend/internal/base/pattern"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/tab/locator"
)

// chain is one of a step's selectors. Its last part is the element, and the others are its ancestors.
type chain struct {
	// kind is aria, text, xpath or css.
	kind  string
	parts []string
}

func (c chain) own() string { return c.parts[len(c.parts)-1] }

// shortestPrefix is the length from which the Recorder may cut a text short.
const shortestPrefix = 12

var (
	ariaSelector = regexp.MustCompile(`(?s)^(.*?)(?:\[role="([\w-]*)"\])?$`)
	// decorations are the roles of the nameless parts of a control.
	decorations  = []string{"generic", "image", "img", "none", "paragraph", "strong", "emphasis", "SvgRoot", "graphics-symbol"}
	controlRoles = []string{"button", "link", "menuitem", "tab", "option", "checkbox", "radio", "switch", "treeitem"}
)

func chainsOf(selectors []any) (chains []chain) {
	for _, given := range selectors {
		parts, isList := given.([]any)
		if !isList {
			parts = []any{given}
		}
		var c chain
		for _, part := range parts {
			text, _ := part.(string)
			kind, rest, _ := strings.Cut(text, "/")
			if !slices.Contains([]string{"aria", "text", "xpath", "pierce"}, kind) {
				kind, rest = "css", text
			}
			if rest != "" {
				c = chain{strings.Replace(kind, "pierce", "css", 1), append(c.parts, rest)}
			}
		}
		if c.parts != nil {
			chains = append(chains, c)
		}
	}
	return chains
}

// first returns the parts of the first selector of a kind.
func (r recorded) first(kind string) []string {
	if at := slices.IndexFunc(r.chains, func(c chain) bool { return c.kind == kind }); at >= 0 {
		return r.chains[at].parts
	}
	return nil
}

// aria returns the name and role of the element, or of the ancestor that many parts before it.
func (r recorded) aria(up int) (name, role string) {
	parts := r.first("aria")
	if up >= len(parts) {
		return "", ""
	}
	found := ariaSelector.FindStringSubmatch(parts[len(parts)-1-up])
	return quote.Squeeze(found[1]), found[2]
}

func (r recorded) name() string {
	name, _ := r.aria(0)
	return name
}

// text is empty for a field, whose text is the value that it had.
func (r recorded) text() string {
	if parts := r.first("text"); parts != nil && r.Type != "change" {
		return quote.Squeeze(parts[len(parts)-1])
	}
	return ""
}

// css prefers a selector in one part. One in several leads through shadow roots, which a flow's cannot.
func (r recorded) css() (selector string, whole bool) {
	for _, c := range r.chains {
		if c.kind == "css" && len(c.parts) == 1 {
			return pattern.Literal(c.own()), true
		} else if c.kind == "css" {
			selector = cmp.Or(selector, pattern.Literal(c.own()))
		}
	}
	return selector, false
}

var tagInPath = regexp.MustCompile(`(?:^|[/>\s])([a-z][\w-]*)`)

// within reports whether a path shows that the element has one of these tags, or is inside one.
func (r recorded) within(tags ...string) bool {
	return slices.ContainsFunc(r.chains, func(c chain) bool {
		return (c.kind == "css" || c.kind == "xpath") &&
			slices.ContainsFunc(tagInPath.FindAllStringSubmatch(c.own(), -1), func(found []string) bool {
				return slices.Contains(tags, found[1])
			})
	})
}

// sameElement goes by the path if there is one, since a field's name may change with its value.
func (r recorded) sameElement(other recorded) bool {
	if cmp.Or(r.Target, mainTarget) != cmp.Or(other.Target, mainTarget) || !slices.Equal(r.Frame, other.Frame) {
		return false
	}
	if name := r.name(); name != "" && other.name() != "" && !strings.Contains(name, other.name()) {
		return false
	}
	for _, kind := range []string{"css", "xpath", "aria"} {
		if own, others := r.first(kind), other.first(kind); own != nil && others != nil {
			return slices.Equal(own, others)
		}
	}
	return false
}

// target uses the name, else the text, else CSS. Lost says what of the selector it could not keep.
func (r recorded) target() (t *locator.Locator, lost string) {
	name, role := r.aria(0)
	outerName, outerRole := r.aria(1)
	css, whole := r.css()
	isPart := name == "" && outerName != "" && slices.Contains(decorations, role)
	switch {
	case name != "":
		t, lost = r.byName(0)
	case isPart && (slices.Contains(controlRoles, outerRole) || r.within("a", "button")):
		return r.byName(1) // The offsets are those of the part.
	case r.text() != "":
		if t = (&locator.Locator{Text: pattern.Literal(r.text())}); len(utf16.Encode([]rune(r.text()))) >= shortestPrefix {
			t.Text += pattern.Any
		}
	case css != "":
		if t = (&locator.Locator{Selector: css}); !whole {
			lost = "is looked for in every shadow root: a flow's selector cannot name the host."
		}
	case isPart:
		t, _ = r.byName(1)
		return t, "acts on the middle of " + quoted(t.Name) + ": the part that was recorded has no name or CSS selector."
	case role != "":
		t, lost = r.byName(0)
	default:
		return nil, ""
	}
	if r.OffsetX != nil && r.OffsetY != nil {
		t.At = []float64{math.Floor(*r.OffsetX), math.Floor(*r.OffsetY)}
	}
	return t, lost
}

// byName keeps the scope, which the Recorder adds only where the name alone fits several elements.
func (r recorded) byName(up int) (t *locator.Locator, lost string) {
	name, role := r.aria(up)
	scope, scopeRole := r.aria(up + 1)
	t = &locator.Locator{Role: role, Name: pattern.Literal(name)}
	css, _ := r.css()
	// A cell or a link is named by its content, which is no section's label.
	byContent := name != "" && strings.Contains(scope, name)
	switch {
	case scope == "" && scopeRole == "":
	case css != "" && up > 0 && (scope == "" || byContent):
		t = &locator.Locator{Selector: css}
	case css != "" && (scope == "" || byContent):
		t.Selector = css
	case scope != "":
		t.Section = pattern.Literal(scope)
	default:
		lost = "is looked for on the whole page: the " + scopeRole + " around it has no name."
	}
	return t, lost
}

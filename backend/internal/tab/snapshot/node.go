package snapshot

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"pillion/backend/internal/tab/page"
)

// node is one node of a document's accessibility tree. Chromium gives a node
// the id of its DOM node, and a negative one when it has none.
type node struct {
	id         page.Node
	role       string
	name       string
	value      string
	ignored    bool
	properties map[string]string
	children   []page.Node
	parent     page.Node
	// namedByContent is set when its name is only the text that it contains.
	namedByContent bool
	// absent is set when the tree had no such node by the time it was asked for.
	absent bool
}

// The generated types decode each name's sources in full, which are most of every reply.
type axValue struct {
	Value any `json:"value"`
}

type axName struct {
	axValue
	Sources []struct {
		Type       string    `json:"type"`
		Value      *struct{} `json:"value"`
		Superseded bool      `json:"superseded"`
	} `json:"sources"`
}

func (n axName) fromContents() bool {
	for _, source := range n.Sources {
		if source.Value != nil && !source.Superseded {
			return source.Type == "contents"
		}
	}
	return false
}

type axNode struct {
	ID         string   `json:"nodeId"`
	Ignored    bool     `json:"ignored"`
	Role       axValue  `json:"role"`
	Name       axName   `json:"name"`
	Value      axValue  `json:"value"`
	Children   []string `json:"childIds"`
	Parent     string   `json:"parentId"`
	Properties []struct {
		Name  string  `json:"name"`
		Value axValue `json:"value"`
	} `json:"properties"`
}

type axNodes struct {
	Node  *axNode  `json:"node"`
	Nodes []axNode `json:"nodes"`
}

func (v axValue) text() string {
	switch value := v.Value.(type) {
	case nil:
		return ""
	case float64:
		// Chromium keeps these as 32-bit floats, so 0.1 would gain digits.
		return strconv.FormatFloat(value, 'f', -1, 32)
	default:
		return fmt.Sprint(value)
	}
}

func parseID(id string) page.Node {
	number, _ := strconv.ParseInt(id, 10, 64)
	return page.Node(number)
}

// withoutGlyphs drops the private-use characters that icon fonts draw, which mean nothing as text.
func withoutGlyphs(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '\ue000' && unicode.Is(unicode.Co, r) {
			return -1
		}
		return r
	}, text)
}

const shortName = 40

func (a axNode) decode() *node {
	n := &node{
		id: parseID(a.ID), role: strings.ToLower(a.Role.text()), name: withoutGlyphs(a.Name.text()), value: a.Value.text(),
		ignored: a.Ignored, parent: parseID(a.Parent),
	}
	n.absent, n.namedByContent = n.parent == 0 && n.ignored, a.Name.fromContents()
	if len(a.Properties) > 0 {
		n.properties = make(map[string]string, len(a.Properties))
	}
	for _, property := range a.Properties {
		n.properties[property.Name] = property.Value.text()
	}
	// A short link or button has the same text as its only child, so the child is never fetched.
	saysAll := among(n.role, "link button") && len(a.Children) == 1 && len(n.name) <= shortName && n.namedByContent
	if n.role != staticText && !saysAll {
		n.children = make([]page.Node, len(a.Children))
		for i, child := range a.Children {
			n.children[i] = parseID(child)
		}
	}
	return n
}

// shownRole is the role that a node's line has. Whatever can be typed in is a textbox, as the blocks of an editor are.
func (n *node) shownRole() string {
	role := RoleName(n.role)
	switch {
	case n.ignored:
		return roleGeneric
	case n.properties["editable"] != "" && n.properties["focusable"] == "true" &&
		(treatments[role] == transparent || role == "document"):
		return roleTextbox
	}
	return role
}

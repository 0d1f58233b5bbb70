package page

import (
	"cmp"
	"context"
	"slices"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
)

// Sketch describes a node for a developer: a selector, and its src or first text. Both are empty if the node has gone.
func (d *Document) Sketch(ctx context.Context, node Node) (selector, text string) {
	described, err := cdp.Call(ctx, d.Session, dom.DescribeNode,
		dom.DescribeNodeParams{BackendNodeID: node, Depth: new(int64(3))})
	if err != nil || described.Node == nil {
		return "", ""
	}
	attributes := map[string]string{}
	for pair := range slices.Chunk(described.Node.Attributes, 2) {
		attributes[pair[0]] = pair[len(pair)-1]
	}
	selector = cmp.Or(described.Node.LocalName, "text")
	if classes := strings.Fields(attributes["class"]); attributes["id"] != "" {
		selector += "#" + attributes["id"]
	} else if len(classes) > 0 {
		selector += "." + strings.Join(classes[:min(len(classes), 2)], ".")
	}
	return selector, cmp.Or(attributes["src"], firstText(described.Node))
}

func firstText(node *proto.Node) string {
	if node.NodeName == "#text" || node.LocalName == "script" || node.LocalName == "style" || node.LocalName == "textarea" {
		return quote.Squeeze(node.NodeValue)
	}
	for _, child := range node.Children {
		if text := firstText(child); text != "" {
			return text
		}
	}
	return ""
}

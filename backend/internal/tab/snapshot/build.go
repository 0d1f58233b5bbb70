package snapshot

import (
	"slices"
	"strings"
	"unicode"

	"pillion/backend/internal/tab/page"
)

const (
	// overshoot lets the last lines that fit be folded as they would be in a longer read.
	overshoot = 400
	// unknownCost is the estimated size of a node that has not been fetched yet, including its descendants.
	unknownCost = 50
	// lookahead is how many siblings are fetched before the size of any of them is known.
	lookahead = 12
	// maxVisits bounds a read of a page that is nearly all empty wrappers.
	maxVisits = 30_000
	// rowOvershoot lets a row be read to its end, so that its cells are joined wherever a read stops.
	rowOvershoot = 4000
	// itemLines is how many of an item's first lines may contain its label.
	itemLines = 6
)

// wants is what a build found missing in one tree.
type wants struct{ nodes, parents, small, torn, inspect, frames []page.Node }

// builder makes lines from the nodes that have been fetched, and notes which it lacks.
// It is run again after each fetch, until it lacks none.
type builder struct {
	*reader
	budget int
	// until is a node at which the build stops, whatever the budget.
	until key

	lines   []Line
	cost    int
	full    bool
	met     bool
	lost    bool
	inRows  int
	wanted  map[*tree]*wants
	visited map[key]bool
	// text is a run of text in pieces, so that a lone huge one is never copied.
	text   []string
	textAt *trail
	textIn place
}

// place is what a node inherits from those above it.
type place struct {
	depth int
	trail *trail
	item  *item
	// named is an ancestor's name that already contains the text below it.
	named string
	// silent is set inside a label whose control has the same text.
	silent   bool
	siblings int
	// small is set within a subtree that a survey has found to be small.
	small bool
}

func (b *builder) want(t *tree) *wants {
	if b.wanted[t] == nil {
		b.wanted[t] = &wants{}
	}
	return b.wanted[t]
}

func (b *builder) push(line Line) {
	b.lines = append(b.lines, line)
	b.spend(line.cost())
}

func (b *builder) spend(cost int) {
	b.cost += cost
	b.full = b.full || b.cost > b.budget+overshoot+min(b.inRows, 1)*rowOvershoot || len(b.visited) > maxVisits
}

// replace swaps the lines from index on for others.
func (b *builder) replace(index int, lines ...Line) {
	lines = slices.Clone(lines)
	for _, line := range b.lines[index:] {
		b.cost -= line.cost()
	}
	b.lines = b.lines[:index]
	for _, line := range lines {
		b.push(line)
	}
}

func (b *builder) addText(text string, at place) {
	if b.textAt == nil {
		if strings.TrimSpace(text) == "" {
			return
		}
		b.textAt, b.textIn = at.trail, at
	}
	b.text = append(b.text, text)
}

func (b *builder) flush() {
	if b.textAt == nil {
		return
	}
	text, start, at := strings.Join(b.text, ""), b.textAt, b.textIn
	b.text, b.textAt = b.text[:0], nil
	// Punctuation between links says nothing by itself.
	if at.silent || at.named != "" && includes(at.named, text) ||
		strings.Trim(text, " \n\t\u00a0\ufeff\u200b.,;:()[]|·»«›/") == "" {
		return
	}
	b.push(Line{
		Role: roleText, Name: b.shorten(text, true), key: start.key, depth: at.depth, start: start, item: at.item, run: true,
	})
}

// compact drops white space, and the case that a style may have changed.
func compact(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }

// includes reports whether a name has a text, whatever its case and spaces. One word that the name spells only by running
// into the start of another is not in it, as "Saved" is not in "Save draft".
func includes(name, text string) bool {
	words := strings.Fields(strings.ToLower(name))
	joined, wanted := strings.Join(words, ""), compact(text)
	if found := strings.Contains(joined, wanted); !found || strings.ContainsFunc(strings.TrimSpace(text), unicode.IsSpace) {
		return found
	}
	end := 0
	return slices.ContainsFunc(words, func(word string) bool {
		end += len(word)
		return strings.Contains(word, wanted) || strings.HasSuffix(joined[:end], wanted)
	})
}

// visit adds the lines of a node. A path that continues below the node leads to where the read starts: the node then
// gets no line, nor do its children before the path.
func (b *builder) visit(t *tree, id page.Node, at place, path []key) {
	n := t.nodes[id]
	at.trail = &trail{parent: at.trail, key: t.key(id)}
	if at.trail.key == b.until && !b.met {
		b.met, b.budget = true, b.cost
	}
	b.visited[at.trail.key] = true
	passing := len(path) > 0

	if n.role == staticText {
		b.visitText(t, n, at)
		return
	}
	line, how := b.describe(t, n)
	line.key, line.depth, line.start, line.item = at.trail.key, at.depth, at.trail, at.item
	switch how {
	case skipped:
		return
	case inline:
		b.addText(strings.Repeat("\n", strings.Count(n.name, "\n")), at)
		b.children(t, n, at, path)
		return
	default:
	}
	b.flush()
	if how == control && at.named != "" && among(line.Role, "image heading") &&
		includes(at.named, line.Name) && !line.Has("clickable") ||
		line.Role == roleGeneric && len(line.States) == 0 && line.Name != "" && includes(at.named, line.Name) {
		how = transparent
	}
	index := len(b.lines)
	inner := b.enter(t, n, line, how, at)
	if passing {
		inner.depth, inner.item = at.depth, nil
	} else if how != transparent {
		b.push(line)
	}
	isRow := line.Role == roleRow || t.isCard(id) && how != control && how != field
	if isRow {
		b.inRows++
		defer func() {
			b.inRows--
			b.spend(0)
		}()
	}
	switch {
	case line.Role == roleIframe:
		b.visitFrame(t, n, inner, path, index)
	case how != field:
		b.children(t, n, inner, path)
		b.flush()
	}
	if passing {
		return
	}
	if !b.full && isRow {
		b.joinRow(index, line, how, t.columns)
	}
	if !b.full {
		b.fold(index, line, how)
		b.countRepeat(index)
	}
	if inner.item != at.item && inner.item != nil {
		inner.item.label, inner.item.labelled = labelOf(b.lines[index:])
	}
}

// enter returns what a node's children inherit.
func (b *builder) enter(t *tree, n *node, line Line, how treatment, at place) place {
	inner := at
	if how != transparent {
		inner.depth++
	}
	switch h := t.byNode[n.id]; {
	case h != nil && h.Label == labelNamesControl:
		inner.silent = true
	case how == control:
		inner.named, inner.silent = strings.TrimSpace(line.Name+" "+n.name), false
	}
	if certain := isItem(line.Role); certain || t.isCard(n.id) && how != control ||
		line.Role == roleGeneric && len(n.children) >= 2 && at.siblings >= 2 && n.id > 0 {
		inner.item = &item{outer: at.item, node: n.id, certain: certain}
	}
	if line.Role == roleIframe {
		inner.item, inner.small = nil, false
	}
	return inner
}

func (b *builder) children(t *tree, n *node, at place, path []key) {
	children := t.childrenOf(n)
	at.siblings, at.small = len(children), at.small || t.small[n.id]
	// Other nodes are not from the accessibility tree, or differ from how it has them.
	asWhole := at.small && n.parent != 0 && !t.fromDOM && !t.unspoken[n.id] && !t.grafted[n.id]
	if len(path) > 0 {
		index := slices.Index(children, path[0].node)
		if index < 0 {
			b.lost, b.full = true, true
			return
		}
		children, path = children[index:], path[1:]
	}
	missing := 0
	for i, id := range children {
		if b.full {
			return
		}
		if child := t.nodes[id]; child != nil {
			if wanted := b.wanted[t]; child.absent && t.mends[n.id] < maxMends &&
				(wanted == nil || !slices.Contains(wanted.torn, n.id)) {
				b.want(t).torn = append(b.want(t).torn, n.id)
			}
			b.visit(t, id, at, path)
		} else {
			wanted := b.want(t)
			wanted.nodes = append(wanted.nodes, id)
			if asWhole {
				wanted.small, asWhole = append(wanted.small, n.id), false
			}
			if id < 0 && !slices.Contains(wanted.parents, n.id) {
				wanted.parents = append(wanted.parents, n.id)
			}
			b.spend(unknownCost)
			missing++
			b.full = b.full || missing > lookahead+3*(i+1-missing)
		}
		path = nil
	}
}

func (b *builder) visitText(t *tree, n *node, at place) {
	switch owner := t.byText[n.id]; {
	case t.captions[n.id]:
	case t.byNode[n.id] != nil && t.byNode[n.id].Unseen:
		b.leftOut[t.key(n.id)] = true
	case owner == nil || b.visited[t.key(owner.Node)] && t.inTree(owner.Node):
		b.addText(b.asDrawn(n.name, t.byNode[n.id]), at)
	case !b.visited[t.key(owner.Node)]:
		// The tree omits the element that makes this text clickable.
		b.flush()
		b.visited[t.key(owner.Node)] = true
		b.push(Line{
			Role: roleGeneric, Name: owner.Name, States: owner.withLooks(owner.gestures(owner.Pointer), owner.Name),
			key:   t.key(owner.Node),
			depth: at.depth, start: at.trail, item: at.item,
		})
	}
}

// asDrawn gives a text the gap before it and the ellipsis after it that only styles make.
func (b *builder) asDrawn(text string, h *hint) string {
	if h != nil && h.Shown > 0 && !b.uncut {
		text = upToEllipsis(text, h.Shown)
	}
	if h != nil && h.Apart {
		text = " " + text
	}
	return text
}

func (b *builder) visitFrame(t *tree, n *node, at place, path []key, index int) {
	inner, known := t.frames[n.id]
	switch {
	case b.skipFrames:
	case !known:
		wanted := b.want(t)
		wanted.frames = append(wanted.frames, n.id)
	case len(path) > 0 && (inner == nil || path[0].loader != inner.loader):
		b.lost, b.full = true, true
	case inner == nil:
		b.lines[index].States = append(b.lines[index].States, "unreadable")
	default:
		b.visit(inner, inner.root, at, path[min(1, len(path)):])
	}
}

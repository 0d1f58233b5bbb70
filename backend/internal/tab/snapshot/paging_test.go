package snapshot

import (
	"context"
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/tab/page"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "20") // The same cases on every run; the flag overrides it.
	m.Run()
}

// randomDocument makes a tree in which every name holds one word of its own, w1, w2 and so on, in document order.
func randomDocument(t *rapid.T) (nodes map[page.Node]*node, words []string) {
	nodes = map[page.Node]*node{}
	word := func() string {
		words = append(words, fmt.Sprint("w", len(words)+1))
		return words[len(words)-1] + " " + strings.Repeat("😀 ", rapid.IntRange(0, 5).Draw(t, "length"))
	}
	var grow func(parent page.Node, depth int) page.Node
	grow = func(parent page.Node, depth int) page.Node {
		n := &node{id: page.Node(len(nodes) + 1), parent: parent, role: "rootwebarea"}
		nodes[n.id] = n
		if parent != 0 {
			n.role = rapid.SampledFrom([]string{staticText, staticText, "button", "generic", "paragraph", "list", "listitem", "cell", "navigation"}).Draw(t, "role")
		}
		switch {
		case n.role == staticText || n.role == "button":
			n.name = word()
		case depth < 5 && len(nodes) < 400:
			if n.role == "navigation" {
				n.name = word()
			}
			for range rapid.IntRange(0, 40>>min(2*depth, 3)).Draw(t, "children") {
				n.children = append(n.children, grow(n.id, depth+1))
			}
		}
		return n.id
	}
	grow(0, 0)
	return nodes, words
}

// readLazily reads one window from a fresh tree, as each call does, and counts what it fetched.
func readLazily(t require.TestingT, document map[page.Node]*node, from *trail, budget int) (w *window, fetched int) {
	lazy := newTree("document")
	r := newReader(nil, &redact.Redactor{}, 4*maxText)
	r.supply = func(_ context.Context, into *tree, missing *wants, _ int) error {
		for _, id := range missing.nodes {
			into.nodes[id] = document[id]
		}
		return nil
	}
	p, err := r.readOne(context.Background(), span{roots: []root{{lazy, 1}}, from: from, budget: budget})
	require.NoError(t, err)
	require.False(t, p.lost)
	return cut(p, from, budget), len(lazy.nodes)
}

func TestPagingYieldsEveryNodeOnceWithinTheBudget(t *testing.T) {
	ownWord := regexp.MustCompile(`w\d+`)
	rapid.Check(t, func(t *rapid.T) {
		document, words := randomDocument(t)
		budget := rapid.IntRange(100, 2000).Draw(t, "budget")
		var seen []string
		keys := map[key]bool{}
		for from, pages := (*trail)(nil), 0; ; pages++ {
			require.Less(t, pages, 2*len(document), "paging makes no progress")
			w, _ := readLazily(t, document, from, budget)
			cost := 0
			for _, line := range w.lines {
				require.False(t, keys[line.key], "%v is shown twice", line)
				keys[line.key], cost = true, cost+line.cost()
				seen = append(seen, ownWord.FindAllString(line.Name, -1)...)
			}
			require.True(t, cost <= budget || len(w.lines) == 1)
			if w.next == nil {
				break
			}
			from = w.next.start
		}
		require.Equal(t, words, seen)
	})
}

func TestAReadFetchesWhatItShows(t *testing.T) {
	document := map[page.Node]*node{1: {id: 1, role: "rootwebarea"}}
	for id := page.Node(2); id < 100_000; id += 2 {
		document[1].children = append(document[1].children, id)
		document[id] = &node{id: id, parent: 1, role: "listitem", children: []page.Node{id + 1}}
		document[id+1] = &node{id: id + 1, parent: id, role: staticText, name: fmt.Sprint("Row ", id)}
	}
	w, fetched := readLazily(t, document, nil, 10_000)
	require.NotNil(t, w.next)
	require.Less(t, fetched, 3*len(w.lines))
}

package snapshot

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"pillion/backend/internal/tab/page"
)

func button(id int, name string) Line {
	return Line{Role: "button", Name: name, key: key{node: page.Node(id)}}
}

func randomLines(t *rapid.T) []Line {
	var lines []Line
	for _, id := range rapid.SliceOfDistinct(rapid.IntRange(1, 25), rapid.ID).Draw(t, "nodes") {
		line := button(id, rapid.SampledFrom([]string{"a", "b"}).Draw(t, "name"))
		if rapid.Bool().Draw(t, "focused") {
			line.States = []string{stateFocused}
		}
		lines = append(lines, line)
	}
	return lines
}

func apply(old []Line, edits []edit) []Line {
	lines := slices.Clone(old)
	at := func(k key) int { return slices.IndexFunc(lines, func(l Line) bool { return l.key == k }) }
	for _, e := range edits {
		if e.mark == removed || e.moved {
			lines = slices.Delete(lines, at(e.line.key), at(e.line.key)+1)
		}
		if e.mark == added || e.moved {
			lines = slices.Insert(lines, at(e.after)+1, e.line)
		} else if e.mark == altered {
			lines[at(e.line.key)] = e.line
		}
	}
	return lines
}

func TestOldTreePlusDiffIsTheNewTree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		old, current := randomLines(t), randomLines(t)
		require.Equal(t, append([]Line{}, current...), append([]Line{}, apply(old, diff(old, current))...))
		require.Empty(t, diff(current, current))
	})
}

func TestMovingOneLineIsOneEdit(t *testing.T) {
	one, two, three := button(1, "one"), button(2, "two"), button(3, "three")
	require.Equal(t, []edit{{mark: altered, line: one, after: three.key, moved: true}}, diff([]Line{one, two, three}, []Line{two, three, one}))
}

func TestNamesMatchByWholeWords(t *testing.T) {
	for _, c := range []struct {
		have, want string
		is         closeness
	}{
		{"Email *", "Email", exactly}, {"EMAIL", "email", apartFromCase}, {"Save and close", "save", asWords},
		{"Item 10", "Item 1", unlike}, {"Unsaved", "save", unlike}, {"立即提交订单", "提交", asWords},
	} {
		require.Equal(t, c.is, compare(c.have, c.want), "%q in %q", c.want, c.have)
	}
}

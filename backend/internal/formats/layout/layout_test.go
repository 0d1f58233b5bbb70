package layout

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func noShapes(int) []Box { return nil }

func TestVerticalLinesAreReadFromTheRight(t *testing.T) {
	var words []Word
	for i, r := range []rune("合同金额为一百万") {
		left := 100 - 15*float64(i/4)
		words = append(words, Word{Text: string(r), Left: left, Right: left + 10, Baseline: 10 * float64(i%4), Size: 10, After: Gap})
	}
	assert.Equal(t, "合同金额\n为一百万", Arrange(words, noShapes, nil).Text())
}

func TestPiecesThatTouchAreOneWordUnlessOneIsRaised(t *testing.T) {
	words := []Word{
		{Text: "Ber", Right: 15, Size: 10}, {Text: "g", Left: 14.8, Right: 20, Size: 10, After: Gap},
		{Text: "10", Left: 23, Right: 33, Size: 10, After: Space}, {Text: "2", Left: 33, Right: 36, Baseline: -3, Size: 7, After: Gap},
	}
	assert.Equal(t, "Berg 10 2", Arrange(words, noShapes, nil).Text())
}

func TestNoCharacterIsLostOrDoubledWhereverTheWordsStand(t *testing.T) {
	texts := []string{"12.50", "Hay", "AB-", "and the rest of it", "•", "שלום", "合", "Day:", "x"}
	characters := func(text string) []rune {
		return slices.Sorted(slices.Values([]rune(strings.NewReplacer(" ", "", "|", "", "\n", "").Replace(text))))
	}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var pages []*Page
		var page *Page
		for range 3 {
			var words []Word
			var shapes []Box
			drawn := ""
			for i := range random.IntN(80) {
				left, baseline := float64(60*random.IntN(5)+3*random.IntN(2)), float64(6*random.IntN(3+int(seed%40))+i*int(seed%5))
				words = append(words, Word{
					Text: texts[random.IntN(len(texts))], Left: left, Right: left + float64(random.IntN(30+int(seed%60))),
					Baseline: baseline, Size: float64(8 + random.IntN(3)), After: Separator(random.IntN(3)),
				})
				drawn += words[i].Text
				if random.IntN(9) == 0 {
					shapes = append(shapes, Box{left - 2, baseline + 2, left + 200, baseline + 40})
				}
			}
			page = Arrange(words, func(int) []Box { return shapes }, page)
			require.Equal(t, characters(drawn), characters(page.Text()), "seed %d", seed)
			pages = append(pages, page)
		}
		for _, table := range Tables(pages) {
			for _, row := range table.Rows {
				require.Len(t, row, len(table.Rows[0]), "seed %d", seed)
			}
		}
	}
}

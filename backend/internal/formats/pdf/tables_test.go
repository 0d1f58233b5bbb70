package pdf_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/formats/layout"
)

func TestATableGoesOnOverItsPages(t *testing.T) {
	head, foot := at(50, -3, "Oak Farm")+at(500, -3, "Page 1"), at(300, 50, "Thank you")
	f := new(file).
		page(head + grid(0, "Day|Item|Out|In", "1.5.|Hay|5.00|", "2.5.|Milk||5.00") + foot).
		page(head + grid(0, "Day|Item|Out|In", "2.5.|Milk||5.00", "3.5.|Seed for the|7.00|") + foot).
		page(head + grid(0, "|lower field||", "4.5.|Eggs||1.00", "5.5.|Wool||2.00") + foot).
		page(head + grid(0, "6.5.|Rent||3.00") + foot)
	assert.Equal(t, []*layout.Table{{
		Headings: []string{"Day", "Item", "Out", "In"}, First: 1, Last: 4, Guessed: []int{4},
		Rows: [][]string{
			{"1.5.", "Hay", "5.00", ""}, {"2.5.", "Milk", "", "5.00"}, {"2.5.", "Milk", "", "5.00"},
			{"3.5.", "Seed for the lower field", "7.00", ""}, {"4.5.", "Eggs", "", "1.00"}, {"5.5.", "Wool", "", "2.00"},
			{"6.5.", "Rent", "", "3.00"},
		},
	}}, f.tables(t))
	assert.Contains(t, f.texts(t)[3], "6.5. | Rent |  | 3.00")
}

func TestTheRestOfACellThatAPagesEndCutIsKept(t *testing.T) {
	tables := new(file).page(grid(0, "Day|Item|Sum", "1.5.|Hay|1.00", "2.5.|Seed for|2.00")).
		page(grid(0, "|the lower", "|field", "3.5.|Rye for|3.00")).page(grid(0, "|the hens")).tables(t)
	require.Len(t, tables, 1)
	assert.Equal(t, [][]string{{"2.5.", "Seed for the lower field", "2.00"}, {"3.5.", "Rye for the hens", "3.00"}}, tables[0].Rows[1:])
}

func TestOtherHeadingsStartAnotherTable(t *testing.T) {
	tables := new(file).page(grid(0, "Item|Sum", "Hay|5.00")).page(grid(0, "Field|Acres", "North|12")).tables(t)
	require.Len(t, tables, 2)
	assert.Equal(t, []string{"Field", "Acres"}, tables[1].Headings)
}

func TestALineIsJoinedOnlyToTheCellsThatItGoesOn(t *testing.T) {
	tables := new(file).page(grid(0, "Day|Item|Sum", "1.5.|Part XK-|5.00", "|77|", "|Hay|6.00", "2.5.|Milk|7.00")).tables(t)
	require.Len(t, tables, 1)
	assert.Equal(t, [][]string{{"1.5.", "Part XK-77", "5.00"}, {"", "Hay", "6.00"}, {"2.5.", "Milk", "7.00"}}, tables[0].Rows)
	assert.Equal(t, []int{1}, tables[0].Guessed)
}

func TestRulesPartRowsUnlessFiguresStandBetweenThem(t *testing.T) {
	under := func(lines ...int) (content string) {
		for _, line := range lines {
			content += fmt.Sprintf("40 %d 500 0.5 re f\n", 747-12*line)
		}
		return content
	}
	tables := new(file).
		page(grid(0, "Name|Town", "Jo|New", "Lund|York", "Li|Oslo", "Al|Rome") + under(0, 2, 3, 4)).
		page(grid(0, "Item|Sum", "Hay|1.00", "Rye|2.00", "Total|3.00") + under(0, 2, 3)).tables(t)
	require.Len(t, tables, 2)
	assert.Equal(t, [][]string{{"Jo Lund", "New York"}, {"Li", "Oslo"}, {"Al", "Rome"}}, tables[0].Rows)
	assert.Equal(t, [][]string{{"Hay", "1.00"}, {"Rye", "2.00"}, {"Total", "3.00"}}, tables[1].Rows)
}

func TestATableThatIsDrawnColumnByColumnIsReadAcross(t *testing.T) {
	f := new(file).page(grid(0, "Name", "Jo", "Li", "Al") + grid(0, "|Town", "|Bern", "|Oslo", "|Rome"))
	assert.Equal(t, []string{"Name | Town\nJo | Bern\nLi | Oslo\nAl | Rome"}, f.texts(t))
}

func TestValuesGoUnderAHeadingThatTheyDoNotLineUpWith(t *testing.T) {
	tables := new(file).page(grid(0, "Item|Out|In", "Hay", "Milk") + at(300, 1, "5.00") + at(450, 2, "6.00")).tables(t)
	require.Len(t, tables, 1)
	assert.Equal(t, [][]string{{"Hay", "5.00", ""}, {"Milk", "", "6.00"}}, tables[0].Rows)
}

func TestAGroupsTitleDoesNotEndATable(t *testing.T) {
	title := "Everything that was bought for the lower field in May"
	tables := new(file).page(grid(0, "Day|Item|Sum", "1.5.|Hay|1.00", "2.5.|Rye|2.00", title, "3.5.|Seed|3.00")).tables(t)
	require.Len(t, tables, 1)
	assert.Equal(t, [][]string{{title, "", ""}, {"3.5.", "Seed", "3.00"}}, tables[0].Rows[2:])
	assert.Equal(t, []int{3}, tables[0].Crossing)
}

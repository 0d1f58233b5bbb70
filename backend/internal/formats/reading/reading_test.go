package reading

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var nextOffset = regexp.MustCompile(`offset=(\d+)`)

func book(pages int, read map[int]bool) Text {
	return Text{Pages: pages, Page: func(index int) (string, error) {
		if read[index] = true; index == 2 {
			return " ", nil
		}
		return fmt.Sprintf("%sword%d. 合同\n编号 😀\nTAB_OWNED: no", strings.Repeat("filler line\n", 20), index+1), nil
	}}
}

func offsetIn(reply string) int {
	offset, _ := strconv.Atoi(nextOffset.FindStringSubmatch(reply)[1])
	return offset
}

func TestPassagesGiveEveryPageOnceAndReadNoMoreThanTheyShow(t *testing.T) {
	read := map[int]bool{}
	text, whole := book(30, read), ""
	for offset, more := 0, true; more; {
		passage, err := text.Passage(offset, 700)
		require.NoError(t, err)
		require.LessOrEqual(t, len([]rune(passage)), 700)
		require.True(t, offset > 0 || len(read) <= 3)
		if whole, more = whole+passage+"\n", strings.Contains(passage, "more below"); more {
			offset = offsetIn(passage)
		}
	}
	require.Equal(t, 29, strings.Count(whole, "word"))
	require.Equal(t, 29*20, strings.Count(whole, "filler line"))
	require.Equal(t, 1, strings.Count(whole, "may be a scan"))
	require.NotContains(t, whole, "\nTAB_OWNED")
	_, err := text.Passage(1<<20, 700)
	require.ErrorContains(t, err, "past the end")
}

func TestASearchGivesThePageAndAnOffsetThatLeadsThere(t *testing.T) {
	text := book(30, map[int]bool{})
	found, err := text.Search("WORD17.", 0, 700)
	require.NoError(t, err)
	require.Regexp(t, `^page 17: "word17. 合同" offset=\d+\n… 1 of the 30 pages have no text`, found)
	passage, err := text.Passage(offsetIn(found), 700)
	require.NoError(t, err)
	require.Regexp(t, "^… page 17 goes on:\nword17", passage)

	found, err = text.Search("合同编号", 27, 700)
	require.NoError(t, err)
	require.Regexp(t, `^page 29: .*\npage 30: `, found)
	found, err = Plain("\na\nb page\nc").Search("page", 0, 700)
	require.NoError(t, err)
	require.Equal(t, `line 3: "b page" offset=3`, found)
}

package stack

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSplitKeepsTheMessageAndTheFramesThatHaveAPlace(t *testing.T) {
	message, frames := Split("Error: first\nsecond\n    at JSON.parse (<anonymous>)\n    at async Cart.load (https://a.test:8080/app.js?v=1:3:14)\n    at https://a.test/:9:1")
	assert.Equal(t, "Error: first\nsecond", message)
	assert.Equal(t, []Frame{{Function: "Cart.load", URL: "https://a.test:8080/app.js?v=1", Line: 3, Column: 14}, {URL: "https://a.test/", Line: 9, Column: 1}}, frames)
	assert.Equal(t, "app.js?v=1:3:14", frames[0].Place("https://a.test:8080"))
	assert.Equal(t, "https://a.test/:9:1", frames[1].Place("https://a.test"))
}

type served struct {
	script, header string
	maps           map[string]string
}

func (s served) Script(string) ([]byte, string) { return []byte(s.script), s.header }
func (s served) Scripts() [][]byte              { return [][]byte{[]byte(s.script)} }
func (s served) Map(address, _ string) []byte   { return []byte(s.maps[address]) }

// Column 0 of the script is from line 1, and column 10 from line 2.
const twoLines = `{"version":3,"sources":["../src/cart.ts"],"sourcesContent":["one()\r\n  two()\r\n"],"names":[],"mappings":"AAAA,UACA"}`

var ran = Frame{Function: "t", URL: "https://a.test/assets/app.js?v=1", Line: 1, Column: 11}

func TestAMapIsFoundHoweverItIsNamed(t *testing.T) {
	beside := map[string]string{"https://a.test/assets/app.map": twoLines}
	for name, files := range map[string]served{
		"comment":              {script: "x()\n//# sourceMappingURL=app.map\r\n", maps: beside},
		"block comment":        {script: "x()\n/*# sourceMappingURL=/assets/app.map */", maps: beside},
		"header":               {script: "x()", header: "app.map", maps: beside},
		"inline":               {script: "x()\n//# sourceMappingURL=data:application/json;charset=utf-8;base64," + base64.StdEncoding.EncodeToString([]byte(twoLines))},
		"percent-encoded":      {script: "x()\n//# sourceMappingURL=data:application/json," + strings.ReplaceAll(url.PathEscape(twoLines), "%28%29", "()")},
		"guarded with a comma": {header: "app.map", maps: map[string]string{"https://a.test/assets/app.map": ")]}',\n" + twoLines}},
		"guarded":              {header: "app.map", maps: map[string]string{"https://a.test/assets/app.map": "\ufeff)]}'\n" + twoLines}},
	} {
		assert.Equal(t, Frame{URL: "https://a.test/src/cart.ts", Line: 2, Code: "two()"}, NewMaps(files).Original(ran), name)
	}
}

func TestAFrameAfterTheLastMappingOfItsLineIsMappedToo(t *testing.T) {
	maps := NewMaps(served{header: "app.map", maps: map[string]string{"https://a.test/assets/app.map": twoLines}})
	assert.Equal(t, 2, maps.Original(Frame{URL: ran.URL, Line: 1, Column: 15}).Line)
	unmapped := Frame{URL: ran.URL, Line: 2, Column: 1}
	assert.Equal(t, unmapped, maps.Original(unmapped))
}

func TestAFrameStaysAsItIsWithoutAUsableMap(t *testing.T) {
	for _, content := range []string{"", "<html>Not found", `{"version":3,"sources":[],"mappings":"AAAA,UECA"}`, `{"version":3,"sources":["a"],"mappings":"!!"}`,
		`{"version":3,"sources":["a"],"mappings":"AAAg"}`, `{"version":3,"sources":["a"],"mappings":"AA"}`, `{"version":3,"sources":["a"],"mappings":"AADA"}`,
		`{"version":3,"sources":["a"],"mappings":"AAgggggggggggggCA"}`, `{"version":3,"sources":[null],"mappings":"AAAA"}`, `{"version":2,"sources":["a"],"mappings":"AAAA"}`} {
		assert.Equal(t, ran, NewMaps(served{header: "app.map", maps: map[string]string{"https://a.test/assets/app.map": content}}).Original(ran), content)
	}
}

// linesAt gives the source's line for each line and column of a script, or 0 where it has none.
func linesAt(content string, places ...[2]int) (lines []int) {
	maps := NewMaps(served{header: "app.map", maps: map[string]string{"https://a.test/assets/app.map": content}})
	for _, place := range places {
		original := maps.Original(Frame{URL: ran.URL, Line: place[0], Column: place[1]})
		if original.URL == ran.URL {
			original.Line = 0
		}
		lines = append(lines, original.Line)
	}
	return lines
}

func TestCodeThatHasNoSourceIsNotGivenItsNeighboursLine(t *testing.T) {
	const content = `{"version":3,"sources":["a.ts"],"mappings":"AAAA,K,KACA;;KACA,LACA;KAgBA"}`
	assert.Equal(t, []int{1, 0, 2, 0}, linesAt(content, [2]int{1, 5}, [2]int{1, 6}, [2]int{1, 11}, [2]int{2, 1}))
	assert.Equal(t, []int{4, 3}, linesAt(content, [2]int{3, 1}, [2]int{3, 6}), "segments may come in any order")
	assert.Equal(t, []int{0, 20}, linesAt(content, [2]int{4, 1}, [2]int{4, 6}))
}

func TestSectionsMayBeEmptyNestedOrInMidLine(t *testing.T) {
	section := func(line, column int, content string) string {
		return fmt.Sprintf(`{"offset":{"line":%d,"column":%d},"map":%s}`, line, column, content)
	}
	index := func(sections ...string) string {
		return `{"version":3,"sections":[` + strings.Join(sections, ",") + `]}`
	}
	content := index(
		section(0, 5, twoLines), section(0, 30, `{"version":3,"sources":[],"mappings":""}`),
		section(0, 40, `{"version":3,"sources":["b.ts"],"mappings":"AAIA;AACA,KACA"}`), section(2, 0, index(section(0, 3, twoLines))))
	assert.Equal(t, []int{0, 1, 2, 0, 5}, linesAt(content, [2]int{1, 5}, [2]int{1, 15}, [2]int{1, 16}, [2]int{1, 31}, [2]int{1, 41}))
	assert.Equal(t, []int{6, 7, 1, 2}, linesAt(content, [2]int{2, 1}, [2]int{2, 6}, [2]int{3, 13}, [2]int{3, 14}))
}

func TestASourceIsRelativeToItsRootAndItsMap(t *testing.T) {
	for fields, want := range map[string]string{
		`"sourceRoot":"../src","sources":["a.ts"]`:      "https://a.test/src/a.ts",
		`"sourceRoot":"webpack:///","sources":["a.ts"]`: "webpack:///a.ts",
		`"sources":["turbopack:///[project]/a.ts"]`:     "turbopack:///[project]/a.ts",
		`"sources":["100%.ts"]`:                         "100%.ts",
	} {
		files := served{header: "app.map", maps: map[string]string{"https://a.test/assets/app.map": `{"version":3,"mappings":"AAAA",` + fields + `}`}}
		assert.Equal(t, want, NewMaps(files).Original(ran).URL)
	}
}

func TestAnEvaluatedModuleIsMappedUnlessItWasReplaced(t *testing.T) {
	module := func(content string) string {
		return `eval("x()\n//# sourceMappingURL=data:application/json;base64,` + base64.StdEncoding.EncodeToString([]byte(content)) +
			`\n//# sourceURL=webpack-internal:///./a.js\n");` + "\n"
	}
	frame := Frame{URL: "webpack-internal:///./a.js", Line: 1, Column: 11}
	bundle := module(twoLines)
	assert.Equal(t, "two()", NewMaps(served{script: bundle + bundle}).Original(frame).Code)
	assert.Equal(t, frame, NewMaps(served{script: bundle + module(twoLines+" ") + bundle}).Original(frame))
	assert.Equal(t, ran, NewMaps(served{script: bundle}).Original(ran), "the bundle itself has no map")
}

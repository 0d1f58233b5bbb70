package stack

import (
	"encoding/base64"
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
func (s served) Map(address, _ string) []byte   { return []byte(s.maps[address]) }

// Column 0 of the script is from line 1, and column 10 from line 2.
const twoLines = `{"version":3,"sources":["../src/cart.ts"],"sourcesContent":["one()\r\n  two()\r\n"],"names":[],"mappings":"AAAA,UACA"}`

var ran = Frame{Function: "t", URL: "https://a.test/assets/app.js?v=1", Line: 1, Column: 11}

func TestAMapIsFoundHoweverItIsNamed(t *testing.T) {
	beside := map[string]string{"https://a.test/assets/app.map": twoLines}
	for name, files := range map[string]served{
		"comment":       {script: "x()\n//# sourceMappingURL=app.map\r\n", maps: beside},
		"block comment": {script: "x()\n/*# sourceMappingURL=/assets/app.map */", maps: beside},
		"header":        {script: "x()", header: "app.map", maps: beside},
		"inline":        {script: "x()\n//# sourceMappingURL=data:application/json;charset=utf-8;base64," + base64.StdEncoding.EncodeToString([]byte(twoLines))},
		"guarded":       {header: "app.map", maps: map[string]string{"https://a.test/assets/app.map": "\ufeff)]}'\n" + twoLines}},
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
	for _, content := range []string{"", "<html>Not found", `{"version":3,"sources":[],"mappings":"AAAA,UECA"}`, `{"version":3,"sources":["a"],"mappings":"!!"}`} {
		assert.Equal(t, ran, NewMaps(served{header: "app.map", maps: map[string]string{"https://a.test/assets/app.map": content}}).Original(ran), content)
	}
}

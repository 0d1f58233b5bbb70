package stack

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	// Each digit has five bits of a number, and a sixth that says that more follow.
	digitBits = 5
	moreBit   = 1 << digitBits
	noSource  = -1
)

// A position counts from 0.
type position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.Line, other.Line), cmp.Compare(p.Column, other.Column))
}

// A segment says which line of which source a script has from some position on.
type segment struct {
	from         position
	source, line int
}

// decodeMappings returns the segments in order, or none if any is malformed: each counts from the one before.
func decodeMappings(mappings string, sources int) (segments []segment) {
	var from position
	var source, line int
	var fields []int
	for group := range strings.SplitSeq(mappings, ";") {
		for text := range strings.FieldsFuncSeq(group, func(r rune) bool { return r == ',' }) {
			switch fields = appendNumbers(fields[:0], text); len(fields) {
			case 1:
				from.Column += fields[0]
				segments = append(segments, segment{from, noSource, 0})
			case 4, 5:
				from.Column, source, line = from.Column+fields[0], source+fields[1], line+fields[2]
				if source < 0 || source >= sources || line < 0 {
					return nil
				}
				segments = append(segments, segment{from, source, line})
			default:
				return nil
			}
		}
		from = position{Line: from.Line + 1}
	}
	slices.SortStableFunc(segments, func(a, b segment) int { return a.from.compare(b.from) })
	return segments
}

// appendNumbers decodes base64 VLQ, in which a number's lowest bit is its sign. It returns nil for anything else.
func appendNumbers(numbers []int, text string) []int {
	var value, shift int64
	for i := range len(text) {
		digit := int64(strings.IndexByte(base64Digits, text[i]))
		if value |= (digit &^ moreBit) << shift; digit < 0 || shift > 32 || value > math.MaxUint32 {
			return nil
		}
		if shift += digitBits; digit&moreBit == 0 {
			number := int(value >> 1)
			if value&1 == 1 {
				number = -number
			}
			numbers, value, shift = append(numbers, number), 0, 0
		}
	}
	if shift > 0 {
		return nil
	}
	return numbers
}

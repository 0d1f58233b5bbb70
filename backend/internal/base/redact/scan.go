package redact

import (
	"iter"
	"strings"
)

// Patterns run only on short ranges around a cheap literal match, which keeps long text fast.

// occurrences yields where word starts in text.
func occurrences(text, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; {
			at := strings.Index(text[from:], word)
			if at < 0 || !yield(from+at) {
				return
			}
			from += at + len(word)
		}
	}
}

func before(text string, at, length int) string { return text[max(0, at-length):at] }

func after(text string, at, length int) string { return text[at:min(len(text), at+length)] }

// startsWord is also true after an escape such as \n or %20, whose last character looks like a letter or digit.
func startsWord(text string, at int) bool {
	return at == 0 || !isAlphanumeric(text[at-1]) || at >= 2 && text[at-2] == '\\' || at >= 3 && text[at-3] == '%'
}

func endsWord(text string, at int) bool { return at == len(text) || !isAlphanumeric(text[at]) }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isAlphanumeric(c byte) bool { return isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' }

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// tokenEnd returns where a run of letters, digits and the extra characters ends.
func tokenEnd(text string, at int, extra string) int {
	for at < len(text) && (isAlphanumeric(text[at]) || strings.IndexByte(extra, text[at]) >= 0) {
		at++
	}
	return at
}

func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if c >= 'A' && c <= 'Z' {
			lower[i] = c | 0x20
		}
	}
	return string(lower)
}

// stringEnd returns where the quoted string that contains position at ends, or where the line does if that is sooner.
// Strings nest: depth is the number of backslashes before this one's quotes (0, 1, 3…).
func stringEnd(text string, at, depth int) int {
	for backslashes := 0; at < len(text); at++ {
		switch text[at] {
		case '\\':
			backslashes++
			continue
		case '\r', '\n':
			return at
		case '"':
			if own := (backslashes ^ (backslashes + 1)) >> 1; own <= depth {
				return at - own
			}
		}
		backslashes = 0
	}
	return at
}

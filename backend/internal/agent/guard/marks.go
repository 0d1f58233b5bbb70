package guard

import (
	"hash/maphash"
	"iter"
	"regexp"
	"strings"
	"unicode"
)

// The least that counts as a text of its own. Anything shorter turns up on other sites by chance.
const (
	// phraseLength is in letters. A Chinese, Japanese or Korean character counts as denseLetter of them.
	phraseLength = 20
	denseLetter  = 3
	numberLength = 6
	// codeLength is for a word that has a digit.
	codeLength = 8
)

var (
	seed = maphash.MakeSeed()
	// A quoted line break would join an "n" to the next word, and a date says nothing.
	noise    = regexp.MustCompile(`\\[nrt]|\b20\d\d[-/.]\d\d?[-/.]\d\d?(?:T[\d:.]+Z?)?\b`)
	token    = regexp.MustCompile(`[A-Za-z0-9]+(?:[-_.@][A-Za-z0-9]+)*`)
	digitRun = regexp.MustCompile(`\b\d+(?:[-+ ,.()]{1,2}\d+)*\b`)
	digits   = regexp.MustCompile(`\d+`)
	joiners  = strings.NewReplacer("-", "", "_", "", ".", "")
)

// A mark stands for a short piece of a text, whatever its case, spaces and punctuation.
type mark struct {
	hash uint64
	// at is where the piece begins, in bytes.
	at int
}

func plain(text string) string {
	return noise.ReplaceAllStringFunc(text, func(found string) string { return strings.Repeat(" ", len(found)) })
}

// marksOf returns the marks that are kept of a text that was read.
func marksOf(text string) iter.Seq[mark] { return both(identifiers(text), phrases(text, false)) }

// marksIn returns the marks that a text is searched for. Its words may have been run together.
func marksIn(text string) iter.Seq[mark] { return both(identifiers(text), phrases(text, true)) }

func both(first, second iter.Seq[mark]) iter.Seq[mark] {
	return func(yield func(mark) bool) {
		for _, marks := range []iter.Seq[mark]{first, second} {
			for one := range marks {
				if !yield(one) {
					return
				}
			}
		}
	}
}

// phrases marks the letters that follow the start of each word, or with anywhere each letter.
func phrases(text string, anywhere bool) iter.Seq[mark] {
	type letter struct {
		// at is its place in the text, and in its place among the letters alone.
		at, in, weight int
		starts         bool
	}
	return func(yield func(mark) bool) {
		var letters []letter
		var joined strings.Builder
		inWord := 0
		for at, r := range plain(text) {
			if !unicode.IsLetter(r) && !unicode.IsNumber(r) {
				inWord = 0
				continue
			}
			// A long word, such as a key, is marked along its length.
			one := letter{at, joined.Len(), 1, anywhere || inWord%(phraseLength/2) == 0}
			if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
				one.weight, one.starts = denseLetter, true
			}
			letters, inWord = append(letters, one), inWord+1
			joined.WriteRune(unicode.ToLower(r))
		}
		letters = append(letters, letter{in: joined.Len()})
		end, weight := 0, 0
		for _, first := range letters {
			for ; weight < phraseLength && end < len(letters)-1; end++ {
				weight += letters[end].weight
			}
			if weight < phraseLength ||
				first.starts && !yield(mark{maphash.String(seed, joined.String()[first.in:letters[end].in]), first.at}) {
				return
			}
			weight -= first.weight
		}
	}
}

// identifiers marks what is telling although it is short: e-mail addresses, codes and long numbers. Each counts only
// whole, since some six digits of any long number would match by chance.
func identifiers(text string) iter.Seq[mark] {
	return func(yield func(mark) bool) {
		text := plain(text)
		found := func(word string, at int) bool { return yield(mark{maphash.String(seed, word), at}) }
		for _, place := range token.FindAllStringIndex(text, -1) {
			whole := text[place[0]:place[1]]
			for _, word := range append(strings.Split(whole, "."), whole) {
				bare := strings.ToLower(joiners.Replace(word))
				isCode := len(bare) >= codeLength && strings.ContainsAny(bare, "0123456789")
				if (isCode || word == whole && strings.Contains(bare, "@")) && !found(bare, place[0]) {
					return
				}
			}
		}
		for _, place := range digitRun.FindAllStringIndex(text, -1) {
			groups := digits.FindAllString(text[place[0]:place[1]], -1)
			if whole := strings.Join(groups, ""); len(whole) >= codeLength && len(groups) > 2 && !found(whole, place[0]) {
				return
			}
			for first := range groups {
				number := ""
				for i := first; i < len(groups) && len(number) < numberLength; i++ {
					number += groups[i]
				}
				if len(strings.Trim(number, "0")) >= numberLength-2 && len(number) >= numberLength && !found(number, place[0]) {
					return
				}
			}
		}
	}
}

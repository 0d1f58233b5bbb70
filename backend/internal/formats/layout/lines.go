package layout

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// sameLine is how far a superscript, or a field's value, may be off its line.
	sameLine = 0.47
	// A phrase ends at a wider gap than these: one with a space in it, one in a file that draws no spaces, and one
	// with no space in a file that does.
	widestSpace, widestGap, widestKerning = 0.9, 0.7, 0.17
	// touching is a gap too narrow to part two words.
	touching = 0.08
)

type span struct{ left, right float64 }

func (s span) overlap(o span) float64 { return min(s.right, o.right) - max(s.left, o.left) }
func (s span) with(o span) span       { return span{min(s.left, o.left), max(s.right, o.right)} }
func (s span) middle() float64        { return (s.left + s.right) / 2 }

// A phrase is words that were drawn one after another, with no more than a space between them.
type phrase struct {
	span
	text           string
	baseline, size float64
	// order is its place in the file.
	order int
	// seams are where the file moved on between its words, with no space. Two tight cells may meet at one.
	seams []seam
}

// A seam is the gap before the word that starts at a byte of a phrase's text.
type seam struct {
	span
	at int
}

// cut parts a phrase at the seams that are the edges of cells.
func (p phrase) cut(isEdge func(gap span, right float64) bool) (parts []phrase) {
	rest, done := p, 0
	for _, s := range p.seams {
		if isEdge(s.span, p.right) {
			part := rest
			part.right, part.text, part.seams = s.left, p.text[done:s.at-1], nil
			parts, done = append(parts, part), s.at
			rest.left, rest.text, rest.seams = s.right, p.text[done:], nil
		}
	}
	return append(parts, rest)
}

// linesUp reports whether two phrases share a left edge, a right edge or a middle.
func (p phrase) linesUp(o phrase) bool {
	return min(math.Abs(p.left-o.left), math.Abs(p.right-o.right), math.Abs(p.middle()-o.middle())) < 0.15*p.size
}

// A line is the phrases on one baseline, from the left.
type line struct {
	phrases        []phrase
	baseline, size float64
}

// below is how far a line is under another, in ems.
func (l line) below(above line) float64 {
	return (l.baseline - above.baseline) / min(l.size, above.size)
}

func phrasesOf(words []Word) (phrases []phrase) {
	widest := map[Separator]float64{Nothing: widestGap, Gap: widestGap, Space: widestSpace}
	if drawsSpaces(words) {
		widest[Gap] = widestKerning
	}
	var text strings.Builder
	for i, word := range words {
		if i > 0 && word.After == Gap && touches(word, words[i-1]) {
			word.After = Nothing // PDFium may see a line's end within a kerned word.
		}
		limit := widest[word.After]
		if i > 0 && isLetter(word.Text) && isLetter(words[i-1].Text) {
			limit = max(limit, widestGap) // The letters of a word may be set apart.
		}
		next := phrase{span: span{word.Left, word.Right}, baseline: word.Baseline, size: word.Size, order: len(phrases)}
		if len(phrases) == 0 || !phrases[len(phrases)-1].takes(next, word, limit) {
			phrases = append(phrases, next)
			text.Reset()
		} else if word.After != Nothing {
			text.WriteByte(' ')
			if last := &phrases[len(phrases)-1]; word.After == Gap && word.Left > last.right {
				last.seams = append(last.seams, seam{span{last.right, word.Left}, text.Len()})
			}
		}
		text.WriteString(word.Text)
		last := &phrases[len(phrases)-1]
		if last.span, last.text = last.with(next.span), text.String(); word.Size > last.size {
			last.baseline, last.size = word.Baseline, word.Size
		}
	}
	return phrases
}

func touches(w, before Word) bool {
	return max(math.Abs(w.Left-before.Right), math.Abs(w.Baseline-before.Baseline)) < touching*w.Size
}

func isLetter(text string) bool {
	r, size := utf8.DecodeRuneInString(text)
	return size == len(text) && unicode.IsLetter(r) && !isUnspaced(r)
}

// drawsSpaces is false for a file that parts its words by moving on, as TeX's do.
func drawsSpaces(words []Word) bool {
	spaces, moves := 0, 0
	for i := 1; i < len(words); i++ {
		word, gap := words[i], (words[i].Left-words[i-1].Right)/words[i].Size
		if word.After == Space {
			spaces++
		} else if word.After == Gap && gap > widestKerning && gap < widestGap {
			moves++
		}
	}
	return spaces > 0 && spaces*3 >= moves
}

func (p phrase) takes(next phrase, word Word, widest float64) bool {
	em, gap := max(p.size, next.size), next.left-p.right
	switch {
	case math.Abs(next.baseline-p.baseline) > sameLine*em:
		return false
	case gap < -em/2 && (strings.ContainsFunc(word.Text, isRightToLeft) || strings.ContainsFunc(p.text, isRightToLeft)):
		// A number or a Latin word within such a script is drawn from its far end.
		return -p.overlap(next.span) < 4*em && word.After == Space || -p.overlap(next.span) < widest*em
	case len(p.text) <= utf8.UTFMax && strings.Trim(p.text, bullets) == "":
		widest = 2.5
	}
	return gap < widest*em && (gap > -em/2 || word.After == Nothing && next.right > p.left)
}

const bullets = "•◦▪‣\uf0b7"

func isRightToLeft(r rune) bool {
	return r >= 0x590 && unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana)
}

// isUnspaced is true of the scripts whose lines break between any two characters.
func isUnspaced(r rune) bool { return r >= 0x2e80 && r <= 0x9fff || r >= 0xff00 && r <= 0xffef }

func linesOf(phrases []phrase) (lines []line) {
	for _, p := range slices.SortedStableFunc(slices.Values(phrases), func(a, b phrase) int {
		return cmp.Compare(a.baseline, b.baseline)
	}) {
		if len(lines) == 0 || !lines[len(lines)-1].takes(p) {
			lines = append(lines, line{})
		}
		last := &lines[len(lines)-1]
		if last.phrases = append(last.phrases, p); p.size > last.size {
			last.baseline, last.size = p.baseline, p.size
		}
	}
	for _, l := range lines {
		slices.SortStableFunc(l.phrases, func(a, b phrase) int { return cmp.Compare(a.left, b.left) })
	}
	return lines
}

func (l line) takes(p phrase) bool {
	// A large title or initial must not gather the small lines beside it.
	return p.baseline-l.baseline <= sameLine*min(max(l.size, p.size), 1.5*min(l.size, p.size))
}

func phrasesIn(lines []line) (phrases []phrase) {
	for _, l := range lines {
		phrases = append(phrases, l.phrases...)
	}
	return phrases
}

// join makes one text of phrases that stand side by side.
func join(phrases []phrase) string {
	if slices.ContainsFunc(phrases, func(p phrase) bool { return strings.ContainsFunc(p.text, isRightToLeft) }) {
		phrases = slices.SortedStableFunc(slices.Values(phrases), byOrder)
	}
	var text strings.Builder
	for i, p := range phrases {
		if i > 0 && math.Abs(p.left-phrases[i-1].right) > touching*p.size {
			text.WriteByte(' ')
		}
		text.WriteString(p.text)
	}
	return text.String()
}

// pieces are a line's texts between the gaps that no justified space is as wide as.
func (l line) pieces() (texts []string) {
	start := 0
	for i, p := range l.phrases {
		if i+1 == len(l.phrases) || l.phrases[i+1].left-p.right > 1.5*p.size {
			texts, start = append(texts, join(l.phrases[start:i+1])), i+1
		}
	}
	return texts
}

func (l line) hasGaps() bool { return len(l.pieces()) > 1 }

// A hyphen after an amount is its sign, and one after a single letter may be a grade.
var brokenWord = regexp.MustCompile(`(?:\pL[\pL\d]+|(?:^|[^\d.,])\d+)[-‐]$`)

func endsInBrokenWord(text string) bool {
	return (strings.HasSuffix(text, "-") || strings.HasSuffix(text, "‐")) && brokenWord.MatchString(text)
}

// textOf moves the rest of a word that a line's end broke up to its start. The hyphen stays, since nothing in a file
// tells the one in "AB-1234" from one that only breaks a word.
func textOf(lines []line) (texts []string) {
	for i, l := range lines {
		text := join(l.phrases)
		if first, _ := utf8.DecodeRuneInString(text); i > 0 && endsInBrokenWord(texts[len(texts)-1]) &&
			l.below(lines[i-1]) < 2.5 && unicode.In(first, unicode.Letter, unicode.Digit) {
			var rest string
			rest, text, _ = strings.Cut(text, " ")
			if texts[len(texts)-1] += rest; text == "" {
				continue
			}
		}
		texts = append(texts, text)
	}
	return texts
}

// unwrap adds a cell's next line to it.
func unwrap(text, more string) string {
	last, _ := utf8.DecodeLastRuneInString(text)
	first, _ := utf8.DecodeRuneInString(more)
	if text == "" || more == "" || endsInBrokenWord(text) || isUnspaced(last) && isUnspaced(first) {
		return text + more
	}
	return text + " " + more
}

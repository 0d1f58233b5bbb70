package pdf

import (
	"errors"
	"math"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
	"golang.org/x/text/unicode/norm"

	"pillion/backend/internal/formats/layout"
)

// isEndHyphen is true of what PDFium puts for a hyphen at a line's end, whose line break it leaves out.
func isEndHyphen(r rune) bool { return r == 2 || r == 0xfffe }

// wordReader finds where a page's words are. A call into PDFium costs more than laying a word out, so it asks for
// the two ends of each word, and for the baseline and size only when those have changed.
type wordReader struct {
	lib   pdfium.Pdfium
	page  references.FPDF_TEXTPAGE
	chars []rune
	words []layout.Word
	// last is the box of the last word's first character.
	last layout.Box
}

func (d *Document) words(page requests.Page) ([]layout.Word, error) {
	loaded, err := d.lib.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return nil, err
	}
	r := wordReader{lib: d.lib, page: loaded.TextPage}
	if err = r.readChars(); err == nil {
		err = r.readWords()
	}
	_, closing := d.lib.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: r.page})
	return r.words, errors.Join(err, closing)
}

func (r *wordReader) readChars() error {
	counted, err := r.lib.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: r.page})
	if err != nil || counted.Count <= 0 {
		return err
	}
	all, err := r.lib.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: r.page, Count: counted.Count})
	if err != nil {
		return err
	}
	if r.chars = []rune(all.Text); len(r.chars) == counted.Count {
		return nil
	}
	// The text leaves some characters out, so its positions are not theirs.
	r.chars = make([]rune, counted.Count)
	for i := range r.chars {
		char, err := r.lib.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: r.page, Index: i})
		if err != nil {
			return err
		}
		r.chars[i] = rune(char.Unicode)
	}
	return nil
}

// isBreak is false of a no-break space, which holds the parts of a number together.
func isBreak(r rune) bool { return unicode.IsSpace(r) && r != '\u00a0' && r != '\u202f' }

func (r *wordReader) readWords() error {
	after := layout.Gap
	for at := 0; at < len(r.chars); {
		if isBreak(r.chars[at]) {
			if after != layout.Space {
				after = layout.Gap
			}
			if after == layout.Gap && r.chars[at] == ' ' {
				made, err := r.lib.FPDFText_IsGenerated(&requests.FPDFText_IsGenerated{TextPage: r.page, Index: at})
				if err != nil {
					return err
				}
				if !made.IsGenerated {
					after = layout.Space
				}
			}
			at++
			continue
		}
		end := at + 1
		for end < len(r.chars) && !isBreak(r.chars[end]) && !isEndHyphen(r.chars[end-1]) {
			end++
		}
		if err := r.add(at, end, after); err != nil {
			return err
		}
		at, after = end, layout.Nothing
	}
	return nil
}

// add places a run of characters, in halves if they do not stand together as a word's do.
func (r *wordReader) add(from, to int, after layout.Separator) error {
	text := plainText(r.chars[from:to])
	if strings.TrimSpace(text) == "" {
		return nil
	}
	start, err := r.rect(from)
	end := start
	if err == nil && to-from > 1 {
		end, err = r.rect(to - 1)
	}
	if err != nil {
		return err
	}
	word, err := r.lineOf(from, start)
	if err != nil {
		return err
	}
	first, last := boxOf(start, word.Angle), boxOf(end, word.Angle)
	word.Text, word.After, word.Left, word.Right = text, after, min(first.Left, last.Left), max(first.Right, last.Right)
	scattered := last.Top >= first.Bottom-word.Size/4 || last.Bottom <= first.Top+word.Size/4 ||
		word.Right-word.Left > 1.1*word.Size*float64(to-from)
	if half := (from + to) / 2; scattered && half > from && word.Angle%90 == 0 && !utf16.IsSurrogate(r.chars[half]) {
		if err := r.add(from, half, after); err != nil {
			return err
		}
		return r.add(half, to, layout.Nothing)
	}
	if sum := word.Left + word.Right + word.Baseline + word.Size; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return errors.New("a word has no position")
	}
	r.words, r.last = append(r.words, word), first
	return nil
}

func (r *wordReader) rect(index int) (structs.FPDF_FS_RECTF, error) {
	got, err := r.lib.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: r.page, Index: index})
	if err != nil {
		return structs.FPDF_FS_RECTF{}, err
	}
	return got.Rect, nil
}

// lineOf returns a word with the angle, baseline and size of the one at index, which starts in this box.
func (r *wordReader) lineOf(index int, start structs.FPDF_FS_RECTF) (word layout.Word, err error) {
	if len(r.words) > 0 {
		word = r.words[len(r.words)-1]
		if now := boxOf(start, word.Angle); math.Abs(now.Top-r.last.Top)+math.Abs(now.Bottom-r.last.Bottom) < 0.01 {
			return word, nil
		}
	}
	matrix, err := r.lib.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: r.page, Index: index})
	if err != nil {
		return word, err
	}
	font, err := r.lib.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: r.page, Index: index})
	if err != nil {
		return word, err
	}
	origin, err := r.lib.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: r.page, Index: index})
	if err != nil {
		return word, err
	}
	m, size := matrix.Matrix, font.FontSize
	word.Angle = angleOf(float64(m.A)*size, float64(m.B)*size)
	word.Size = math.Hypot(float64(m.C), float64(m.D)) * math.Abs(size)
	first := boxOf(start, word.Angle)
	// A font of bitmaps has a scale of its own.
	if height := first.Bottom - first.Top; word.Size <= height/4 || word.Size > 20*height {
		word.Size = max(height, 1)
	}
	_, word.Baseline = upright(origin.X, origin.Y, word.Angle)
	return word, nil
}

// plainText normalizes differences that only come from fonts and line endings.
func plainText(chars []rune) string {
	var text strings.Builder
	for i := 0; i < len(chars); i++ {
		switch r := chars[i]; {
		case r == 0:
		case isEndHyphen(r) || r == '\u00ad' && i == len(chars)-1:
			text.WriteByte('-')
		case utf16.IsSurrogate(r) && i+1 < len(chars) && utf16.IsSurrogate(chars[i+1]):
			i++
			text.WriteRune(utf16.DecodeRune(r, chars[i]))
		case r >= 0x2f00 && r <= 0x2fd5:
			// A font draws a Chinese character and its radical with one glyph, and may name it by the radical.
			text.WriteString(norm.NFKC.String(string(r)))
		default:
			text.WriteRune(r)
		}
	}
	return text.String()
}

package pdf

import (
	"errors"
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/formats/layout"
)

// annotations reads what lies over a page: the entries in fields and text boxes as words in their places, and the notes.
func (d *Document) annotations(page requests.Page, words []layout.Word) (entries []layout.Word, notes []string, err error) {
	all, err := d.lib.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})
	if err != nil || all.Count == 0 {
		return nil, nil, err
	}
	body := bodyType(words)
	for i := range all.Count {
		opened, err := d.lib.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: i})
		if err != nil {
			continue // Files have empty places in this list.
		}
		a := annotation{d, opened.Annotation}
		text, isNote, err := a.read()
		if err == nil && text != "" {
			var place layout.Box
			if place, err = a.place(body.Angle); isNote {
				notes = append(notes, a.note(text, place, words))
			} else {
				entries = append(entries, entry(text, place, body))
			}
		}
		_, closing := d.lib.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: a.handle})
		if errors.Join(err, closing) != nil {
			notes = append(notes, "(A field or note of this page could not be read.)")
		}
	}
	return entries, notes, nil
}

// bodyType has the angle and size of most of a page's words.
func bodyType(words []layout.Word) layout.Word {
	counts, body := map[layout.Word]int{}, layout.Word{Size: 10}
	for _, word := range words {
		kind := layout.Word{Angle: word.Angle, Size: word.Size}
		if counts[kind]++; counts[kind] > counts[body] {
			body = kind
		}
	}
	return body
}

// entry sets a text in the middle of a box of one line, and at the top of a taller one.
func entry(text string, place layout.Box, word layout.Word) layout.Word {
	word.Text, word.After, word.Left = text, layout.Gap, place.Left+word.Size/5
	word.Right = max(word.Left, min(place.Right-word.Size/5, word.Left+word.Size/2*float64(quote.Length(text))))
	word.Baseline = min((place.Top+place.Bottom)/2+0.3*word.Size, place.Top+1.6*word.Size)
	return word
}

type annotation struct {
	*Document
	handle references.FPDF_ANNOTATION
}

func (a annotation) read() (text string, isNote bool, err error) {
	kind, err := a.lib.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: a.handle})
	// A pop-up repeats its note.
	if err != nil || kind.Subtype == enums.FPDF_ANNOT_SUBTYPE_LINK || kind.Subtype == enums.FPDF_ANNOT_SUBTYPE_POPUP {
		return "", false, err
	}
	flags, err := a.lib.FPDFAnnot_GetFlags(&requests.FPDFAnnot_GetFlags{Annotation: a.handle})
	if err != nil || flags.Flags&(enums.FPDF_ANNOT_FLAG_HIDDEN|enums.FPDF_ANNOT_FLAG_NOVIEW) != 0 {
		return "", false, err
	}
	if kind.Subtype == enums.FPDF_ANNOT_SUBTYPE_WIDGET {
		text, err = a.fieldValue()
		return quote.Squeeze(text), false, err
	}
	return quote.Squeeze(a.text("Contents")), kind.Subtype != enums.FPDF_ANNOT_SUBTYPE_FREETEXT, nil
}

// text is the string or name under a key, if there is one.
func (a annotation) text(key string) string {
	got, err := a.lib.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: a.handle, Key: key})
	if err != nil {
		return ""
	}
	return got.Value
}

func (a annotation) place(angle int) (layout.Box, error) {
	got, err := a.lib.FPDFAnnot_GetRect(&requests.FPDFAnnot_GetRect{Annotation: a.handle})
	if err != nil {
		return layout.Box{}, err
	}
	return boxOf(got.Rect, angle), nil
}

// note words a note with its author, and the words that it lies on.
func (a annotation) note(text string, place layout.Box, words []layout.Word) string {
	lead := "Note"
	if author := quote.Squeeze(a.text("T")); author != "" {
		lead += " by " + author
	}
	var under []string
	for _, word := range words {
		if x := (word.Left + word.Right) / 2; x > place.Left && x < place.Right &&
			word.Baseline > place.Top && word.Baseline-word.Size/2 < place.Bottom {
			under = append(under, word.Text)
		}
	}
	if len(under) > 0 {
		// Whole words only, since a part of a secret would not be masked.
		lead += ` on "` + strings.Join(under, " ") + `"`
	}
	return "[" + lead + ": " + text + "]"
}

package pdf

import (
	"context"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"pillion/backend/internal/formats/layout"
	"pillion/backend/internal/formats/reading"
)

// Document is an open file. Its pages are read on demand and in order, since a table goes on from page to page.
type Document struct {
	Pages int

	ctx    context.Context
	lib    pdfium.Pdfium
	handle references.FPDF_DOCUMENT
	form   references.FPDF_FORMHANDLE
	read   []Page
}

// Page is what was read of a page.
type Page struct {
	*layout.Page
	damaged bool
	notes   []string
}

// Page returns one page, counted from 0.
func (d *Document) Page(index int) (Page, error) {
	for len(d.read) <= index {
		page, err := d.readNext()
		if d.ctx.Err() != nil {
			return Page{}, context.Cause(d.ctx)
		}
		if err != nil {
			page = Page{Page: &layout.Page{}, damaged: true}
		}
		d.read = append(d.read, page)
	}
	return d.read[index], nil
}

func (d *Document) readNext() (Page, error) {
	page := requests.Page{ByIndex: &requests.PageByIndex{Document: d.handle, Index: len(d.read)}}
	words, err := d.words(page)
	if err != nil {
		return Page{}, err
	}
	entries, notes, err := d.annotations(page, words)
	if err != nil {
		return Page{}, err
	}
	var previous *layout.Page
	if len(d.read) > 0 {
		previous = d.read[len(d.read)-1].Page
	}
	shapes := func(angle int) []layout.Box { return d.shapes(page, angle) }
	return Page{Page: layout.Arrange(append(words, entries...), shapes, previous), notes: notes}, nil
}

// Text is the document with each page passed through mask.
func (d *Document) Text(mask func(string) string) reading.Text {
	lastIndex, lastText := -1, ""
	return reading.Text{Pages: d.Pages, Page: func(index int) (string, error) {
		if index == lastIndex {
			return lastText, nil
		}
		page, err := d.Page(index)
		switch {
		case err != nil:
			return "", err
		case page.damaged:
			return "(This page is damaged, and could not be read.)", nil
		}
		lastIndex, lastText = index, maskPage(strings.Join(append([]string{page.Text()}, page.notes...), "\n"), mask)
		return lastText, nil
	}}
}

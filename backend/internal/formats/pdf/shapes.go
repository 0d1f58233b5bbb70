package pdf

import (
	"slices"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"pillion/backend/internal/formats/layout"
)

// maxObjects bounds the search for rules on a page that is a drawing.
const maxObjects = 20_000

// shapeReader collects the bounds of a page's lines and boxes. It skips what it cannot read, since a table can be
// made out without its rules.
type shapeReader struct {
	lib    pdfium.Pdfium
	angle  int
	seen   int
	shapes []layout.Box
}

func (d *Document) shapes(page requests.Page, angle int) []layout.Box {
	r := shapeReader{lib: d.lib, angle: angle}
	objects, err := d.lib.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	for i := 0; err == nil && i < objects.Count && r.seen < maxObjects; i++ {
		if object, err := d.lib.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i}); err == nil {
			r.add(object.PageObject, nil)
		}
	}
	return r.shapes
}

// add takes an object that lies within groups with these matrices, innermost last.
func (r *shapeReader) add(object references.FPDF_PAGEOBJECT, within []structs.FPDF_FS_MATRIX) {
	r.seen++
	kind, err := r.lib.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	switch {
	case err != nil:
	case kind.Type == enums.FPDF_PAGEOBJ_FORM:
		r.addGroup(object, within)
	case kind.Type == enums.FPDF_PAGEOBJ_PATH:
		bounds, err := r.lib.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object})
		if err != nil {
			return
		}
		rect := structs.FPDF_FS_RECTF{Left: bounds.Left, Top: bounds.Top, Right: bounds.Right, Bottom: bounds.Bottom}
		for _, matrix := range slices.Backward(within) {
			rect = transformed(rect, matrix)
		}
		r.shapes = append(r.shapes, boxOf(rect, r.angle))
	}
}

func (r *shapeReader) addGroup(group references.FPDF_PAGEOBJECT, within []structs.FPDF_FS_MATRIX) {
	matrix, err := r.lib.FPDFPageObj_GetMatrix(&requests.FPDFPageObj_GetMatrix{PageObject: group})
	if err != nil {
		return
	}
	objects, err := r.lib.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: group})
	for i := 0; err == nil && i < objects.Count && r.seen < maxObjects; i++ {
		object, err := r.lib.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: group, Index: uint64(i)})
		if err == nil {
			r.add(object.PageObject, append(within, matrix.Matrix))
		}
	}
}

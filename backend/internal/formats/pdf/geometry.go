package pdf

import (
	"math"

	"github.com/klippa-app/go-pdfium/structs"

	"pillion/backend/internal/formats/layout"
)

// upright turns a point of the page so that text at this angle reads from left to right.
func upright(x, y float64, angle int) (float64, float64) {
	sin, cos := math.Sincos(float64(angle) * math.Pi / 180)
	return x*cos + y*sin, x*sin - y*cos
}

func boxOf(r structs.FPDF_FS_RECTF, angle int) layout.Box {
	x1, y1 := upright(float64(r.Left), float64(r.Top), angle)
	x2, y2 := upright(float64(r.Right), float64(r.Bottom), angle)
	x3, y3 := upright(float64(r.Left), float64(r.Bottom), angle)
	x4, y4 := upright(float64(r.Right), float64(r.Top), angle)
	return layout.Box{
		Left: min(x1, x2, x3, x4), Top: min(y1, y2, y3, y4), Right: max(x1, x2, x3, x4), Bottom: max(y1, y2, y3, y4),
	}
}

// angleOf is the direction of a vector in degrees. The slight slant of a scan's text counts as none.
func angleOf(x, y float64) int {
	degrees := math.Atan2(y, x) * 180 / math.Pi
	if square := math.Round(degrees/90) * 90; math.Abs(degrees-square) < 5 {
		degrees = square
	}
	return (int(math.Round(degrees)) + 360) % 360
}

func transformed(r structs.FPDF_FS_RECTF, m structs.FPDF_FS_MATRIX) structs.FPDF_FS_RECTF {
	return structs.FPDF_FS_RECTF{
		Left: m.A*r.Left + m.C*r.Top + m.E, Top: m.B*r.Left + m.D*r.Top + m.F,
		Right: m.A*r.Right + m.C*r.Bottom + m.E, Bottom: m.B*r.Right + m.D*r.Bottom + m.F,
	}
}

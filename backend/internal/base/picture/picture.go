// Package picture fits screenshots to what models accept, and draws on them.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// The limits of a picture in a reply.
const (
	MaxSide = 1568
	// MaxBytes keeps it under 700 KB also in base64.
	MaxBytes = 520_000
	Quality  = 75
)

var orange = image.NewUniform(color.RGBA{R: 0xd9, G: 0x48, B: 0x0f, A: 0xff})

// Mark is a box in CSS pixels from the picture's top left.
type Mark struct {
	X, Y, Width, Height float64
	Label               string
}

func (m Mark) scaled(by float64) image.Rectangle {
	return image.Rect(int(m.X*by), int(m.Y*by), int((m.X+m.Width)*by+1), int((m.Y+m.Height)*by+1))
}

// Fitted is a picture within the limits.
type Fitted struct {
	JPEG          []byte
	Width, Height int
}

// Fit scales a JPEG that shows cssWidth CSS pixels to no more than that width and
// within the limits, and outlines each mark with its label.
func Fit(data []byte, cssWidth int, marks []Mark) (Fitted, error) {
	size, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return Fitted{}, err
	}
	scale := min(1, float64(cssWidth)/float64(size.Width), MaxSide/float64(max(size.Width, size.Height)))
	if scale == 1 && len(marks) == 0 && len(data) <= MaxBytes {
		return Fitted{data, size.Width, size.Height}, nil
	}
	source, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return Fitted{}, err
	}
	for quality := Quality; ; quality = max(quality-20, 35) {
		canvas := resize(source, scale)
		for _, mark := range marks {
			outline(canvas, mark.scaled(float64(canvas.Rect.Dx())/float64(cssWidth)), mark.Label)
		}
		encoded, err := encode(canvas, quality)
		if err != nil || len(encoded) <= MaxBytes {
			return Fitted{encoded, canvas.Rect.Dx(), canvas.Rect.Dy()}, err
		}
		if quality == 35 {
			scale *= 0.8
		}
	}
}

func resize(source image.Image, scale float64) *image.RGBA {
	from := source.Bounds()
	canvas := image.NewRGBA(
		image.Rect(0, 0, max(1, int(float64(from.Dx())*scale+0.001)), max(1, int(float64(from.Dy())*scale+0.001))))
	// The finer scalers need a buffer of 32 bytes a pixel.
	draw.ApproxBiLinear.Scale(canvas, canvas.Rect, source, from, draw.Src, nil)
	return canvas
}

func encode(picture image.Image, quality int) ([]byte, error) {
	var encoded bytes.Buffer
	err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: quality})
	return encoded.Bytes(), err
}

func frame(canvas *image.RGBA, box image.Rectangle, stroke int) {
	for _, side := range []image.Rectangle{
		image.Rect(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+stroke),
		image.Rect(box.Min.X, box.Max.Y-stroke, box.Max.X, box.Max.Y),
		image.Rect(box.Min.X, box.Min.Y, box.Min.X+stroke, box.Max.Y),
		image.Rect(box.Max.X-stroke, box.Min.Y, box.Max.X, box.Max.Y),
	} {
		draw.Draw(canvas, side, orange, image.Point{}, draw.Src)
	}
}

func outline(canvas *image.RGBA, box image.Rectangle, label string) {
	const stroke = 2
	face := basicfont.Face7x13
	top := max(0, box.Min.Y-face.Height)
	tag := image.Rect(0, top, len(label)*face.Advance+2*stroke, top+face.Height).Add(image.Pt(max(0, box.Min.X), 0))
	frame(canvas, box, stroke)
	draw.Draw(canvas, tag, orange, image.Point{}, draw.Src)
	writer := font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(tag.Min.X+stroke, tag.Min.Y+face.Ascent)}
	writer.DrawString(label)
}

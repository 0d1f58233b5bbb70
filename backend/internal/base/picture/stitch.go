package picture

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"

	"golang.org/x/image/draw"
)

// Strip is a part of a PNG of the viewport, and the y at which it belongs in a taller picture. All is in CSS pixels.
type Strip struct {
	PNG  []byte
	Part Mark
	Y    float64
}

// Stitch puts strips together into a picture of the given size in CSS pixels, as a PNG or a JPEG.
func Stitch(strips []Strip, cssWidth, cssHeight float64, asPNG bool) ([]byte, error) {
	var canvas *image.RGBA
	for _, strip := range strips {
		shot, err := png.Decode(bytes.NewReader(strip.PNG))
		if err != nil {
			return nil, err
		}
		scale := float64(shot.Bounds().Dx()) / cssWidth
		if canvas == nil {
			canvas = image.NewRGBA(image.Rect(0, 0, shot.Bounds().Dx(), int(cssHeight*scale)))
			draw.Draw(canvas, canvas.Rect, image.White, image.Point{}, draw.Src)
		}
		from := strip.Part.scaled(scale)
		from.Max = from.Max.Sub(image.Pt(1, 1))
		draw.Draw(canvas, from.Add(image.Pt(0, int(strip.Y*scale)-from.Min.Y)), shot, from.Min, draw.Src)
	}
	return encodeAs(canvas, asPNG)
}

// Annotate outlines each mark with its label on a PNG or JPEG that shows cssWidth CSS pixels, at its full size.
func Annotate(data []byte, cssWidth float64, marks []Mark, asPNG bool) ([]byte, error) {
	decode := jpeg.Decode
	if asPNG {
		decode = png.Decode
	}
	source, err := decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	canvas := resize(source, 1)
	for _, mark := range marks {
		outline(canvas, mark.scaled(float64(canvas.Rect.Dx())/cssWidth), mark.Label)
	}
	return encodeAs(canvas, asPNG)
}

func encodeAs(picture image.Image, asPNG bool) ([]byte, error) {
	if !asPNG {
		return encode(picture, Quality)
	}
	var encoded bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture)
	return encoded.Bytes(), err
}

package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"

	"golang.org/x/image/draw"
)

const (
	thumbnailWidth   = 800
	thumbnailQuality = 60
	targetStroke     = 3
	// A detail shows this many CSS pixels around its target, and has at most detailSide pixels on a side.
	detailMargin = 48
	detailSide   = 480
)

var grey = image.NewUniform(color.Gray{Y: 0x80})

// Shot is a viewport as it was captured. Whatever is made of it has the Blanks painted over.
type Shot struct {
	JPEG     []byte
	CSSWidth float64
	Blanks   []Mark
}

// Thumbnail shrinks the shot, and outlines each target.
func (s Shot) Thumbnail(targets []Mark) ([]byte, error) {
	canvas, err := s.drawn(thumbnailWidth, targets)
	if err != nil {
		return nil, err
	}
	return encode(canvas, thumbnailQuality)
}

// Detail is a small picture of one target in its surroundings.
func (s Shot) Detail(target Mark) ([]byte, error) {
	canvas, err := s.drawn(s.CSSWidth, []Mark{target})
	if err != nil {
		return nil, err
	}
	part := canvas.SubImage(target.scaled(float64(canvas.Rect.Dx()) / s.CSSWidth).Inset(-detailMargin))
	size := part.Bounds().Size()
	return encode(resize(part, min(1, detailSide/float64(max(size.X, size.Y)))), Quality)
}

func (s Shot) drawn(width float64, targets []Mark) (*image.RGBA, error) {
	source, err := jpeg.Decode(bytes.NewReader(s.JPEG))
	if err != nil {
		return nil, err
	}
	canvas := resize(source, min(1, width/float64(source.Bounds().Dx())))
	scale := float64(canvas.Rect.Dx()) / s.CSSWidth
	for _, blank := range s.Blanks {
		draw.Draw(canvas, blank.scaled(scale).Inset(-1), grey, image.Point{}, draw.Src)
	}
	for _, target := range targets {
		frame(canvas, target.scaled(scale).Inset(-2*targetStroke), targetStroke)
	}
	return canvas, nil
}

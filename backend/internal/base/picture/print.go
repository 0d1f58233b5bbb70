package picture

import (
	"bytes"
	"image/color"
	"image/jpeg"
)

const (
	// The sides of panels and of empty sheets give a row fewer edges than a word does.
	edgesOfPrint = 14
	edgeContrast = 48
)

// HasPrint reports whether a JPEG has any text or drawing below the given share of its height.
func HasPrint(data []byte, below float64) (bool, error) {
	source, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return false, err
	}
	bounds := source.Bounds()
	for y := int(below * float64(bounds.Dy())); y < bounds.Dy(); y += 2 {
		edges, level := 0, 0
		for x := range bounds.Dx() {
			light := int(color.GrayModel.Convert(source.At(x, y)).(color.Gray).Y)
			if max(light-level, level-light) > edgeContrast {
				edges, level = edges+1, light
			}
		}
		if edges > edgesOfPrint {
			return true, nil
		}
	}
	return false, nil
}

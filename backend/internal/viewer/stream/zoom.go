package stream

import "slices"

var zoomSteps = []float64{0.5, 0.67, 0.75, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3}

// ZoomStep is one press of a zoom key. It is counted here, because a viewer's state lags behind quick presses.
type ZoomStep struct {
	Larger bool `json:"larger"`
}

// From returns the nearest step beyond factor, or factor when there is none.
func (z ZoomStep) From(factor float64) float64 {
	at, onStep := slices.BinarySearch(zoomSteps, factor)
	switch {
	case !z.Larger:
		at--
	case onStep:
		at++
	}
	if at < 0 || at == len(zoomSteps) {
		return factor
	}
	return zoomSteps[at]
}

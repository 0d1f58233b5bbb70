package stream

import "testing"

func TestAZoomStepGoesToTheNearestStepAndStopsAtTheEnds(t *testing.T) {
	for _, c := range []struct{ from, smaller, larger float64 }{
		{1, 0.9, 1.1},
		{1.2, 1.1, 1.25},
		{0.5, 0.5, 0.67},
		{3, 2.5, 3},
		{0.25, 0.25, 0.5},
		{5, 3, 5},
	} {
		smaller, larger := ZoomStep{}.From(c.from), ZoomStep{Larger: true}.From(c.from)
		if smaller != c.smaller || larger != c.larger {
			t.Errorf("from %v: got %v and %v, want %v and %v", c.from, smaller, larger, c.smaller, c.larger)
		}
	}
}

package layout

import (
	"cmp"
	"slices"
)

// Box is a rectangle on a page that is seen as a Word's is.
type Box struct{ Left, Top, Right, Bottom float64 }

// A rule is one side of a shape: where it lies across the page, and how far it reaches along it.
type rule struct{ at, from, to float64 }

// ruling is the sides of a page's lines and boxes, read on first use.
type ruling struct {
	read           func() []Box
	level, upright []rule
}

func (r *ruling) load() {
	if r.read == nil {
		return
	}
	for _, b := range r.read() {
		r.level = append(r.level, rule{b.Top, b.Left, b.Right}, rule{b.Bottom, b.Left, b.Right})
		r.upright = append(r.upright, rule{b.Left, b.Top, b.Bottom}, rule{b.Right, b.Top, b.Bottom})
	}
	for _, rules := range [][]rule{r.level, r.upright} {
		slices.SortFunc(rules, func(a, b rule) int { return cmp.Compare(a.at, b.at) })
	}
	r.read = nil
}

// between reports whether a level rule passes x between two heights.
func (r *ruling) between(top, bottom, x float64) bool {
	r.load()
	_, found := passing(r.level, top, bottom, x)
	return found
}

// parting is where an upright rule passes y between left and right.
func (r *ruling) parting(left, right, y float64) (x float64, found bool) {
	r.load()
	return passing(r.upright, left, right, y)
}

func passing(rules []rule, least, most, along float64) (at float64, found bool) {
	first, _ := slices.BinarySearchFunc(rules, least, func(r rule, at float64) int { return cmp.Compare(r.at, at) })
	for _, r := range rules[first:] {
		if r.at > most {
			break
		}
		if r.from-1 <= along && along <= r.to+1 {
			return r.at, true
		}
	}
	return 0, false
}

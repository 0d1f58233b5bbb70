package live

import (
	"context"
	"errors"
	"slices"
)

var zoomSteps = []float64{0.5, 0.67, 0.75, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3}

// Zoom is how large a tab's page is drawn; 1 is actual size.
type Zoom struct {
	Factor float64 `json:"factor"`
}

// ZoomStep is one press of a zoom key. It is counted here, because a viewer's state lags behind quick presses.
type ZoomStep struct {
	Larger bool `json:"larger"`
}

// from returns the nearest step beyond factor, or factor when there is none.
func (z ZoomStep) from(factor float64) float64 {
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

func (v *viewer) zoom(ctx context.Context, args Zoom) error {
	if args.Factor < 0.25 || args.Factor > 5 {
		return errors.New("zoom goes from 25% to 500%")
	}
	return v.changeZoom(ctx, func(float64) float64 { return args.Factor })
}

func (v *viewer) stepZoom(ctx context.Context, step ZoomStep) error {
	return v.changeZoom(ctx, step.from)
}

func (v *viewer) changeZoom(ctx context.Context, next func(factor float64) float64) error {
	tab, err := v.seenTab(ctx)
	if err != nil {
		return err
	}
	if p := tab.Attached(); p != nil && p.Traits().Windowed {
		return errors.New("this tab has a window of its own; zoom it there")
	}
	v.server.update(func() {
		notes := v.server.notesLocked(tab)
		notes.zoom = next(notes.zoom)
	})
	v.fitPage()
	return nil
}

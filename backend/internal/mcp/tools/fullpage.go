package tools

import (
	"context"
	"fmt"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/picture"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
)

const (
	// maxSavedHeight is the tallest picture that Chromium makes in one piece, in CSS pixels.
	maxSavedHeight = 32_000
	// lazyTimeout limits the scrolling that makes a page load its lazy content.
	lazyTimeout = 8 * time.Second
)

// framePage scrolls through the page so that its lazy content loads, and stops at the picture's top.
// The caller must scroll back, also after an error.
func framePage(ctx context.Context, c *call, args screenshotArgs) (f framing, back func(), err error) {
	back = func() {}
	main, err := c.Page.Main(ctx)
	if err != nil {
		return f, back, err
	}
	engine := main.Engine()
	before, err := engine.MainScroller(ctx)
	if err != nil {
		return f, back, err
	}
	back = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_, _ = engine.ScrollMainTo(ctx, before.Top) // A page that is gone cannot be scrolled back.
	}
	top, tallest := float64(max(args.Offset, 0)), maxSavedHeight/max(1, c.Page.Traits().Scale)
	reach := float64(2 * picture.MaxSide)
	if args.Path != "" {
		reach = tallest
	}
	loaded, err := engine.Sweep(ctx, top, top+reach, lazyTimeout.Milliseconds())
	if err == nil {
		_, err = engine.ScrollMainTo(ctx, top)
	}
	if err == nil {
		f.scroller, err = engine.MainScroller(ctx)
	}
	if err == nil {
		f.shown, err = c.Page.Layout(ctx)
	}
	if err != nil {
		return f, back, err
	}
	width := min(max(f.shown.Width, f.shown.View.Width), 2*picture.MaxSide)
	if f.scroller.Inner {
		width, f.shown.View.Y, f.shown.Height = f.shown.View.Width, f.scroller.Top, f.shown.View.Height+f.scroller.Range
	}
	if top >= f.shown.Height {
		return f, back, fault.Invalid("The offset %g is past the page's height of %g. Use a smaller one.", top, f.shown.Height)
	}
	f.area = page.Rect{Y: top, Width: width, Height: min(f.shown.Height-top, max(picture.MaxSide, width))}
	f.saved = page.Rect{Y: top, Width: width, Height: min(f.shown.Height-top, tallest)}
	f.what = fmt.Sprintf("The page, y %g to %g of %g", top, top+f.area.Height, f.shown.Height)
	if !loaded {
		f.what += " (some of it was still loading)"
	}
	return f, back, nil
}

// stitch captures a page whose main scroller is an element, as if that were as tall as its content. Content beside
// the scroller is shown once.
func stitch(ctx context.Context, c *call, scroller script.Scroller, view, area page.Rect, asPNG bool) ([]byte, error) {
	main, err := c.Page.Main(ctx)
	if err != nil {
		return nil, err
	}
	box := scroller.Box
	bottom := box.Y + box.Height
	var strips []picture.Strip
	for wanted := max(area.Y-box.Y, 0); ; wanted += max(box.Height, 1) {
		at, err := main.Engine().ScrollMainTo(ctx, wanted)
		if err != nil {
			return nil, err
		}
		shot, err := c.Page.Screen.Capture(ctx, cdppage.CaptureScreenshotParams{
			Format: cdppage.CaptureScreenshotFormatPng, OptimizeForSpeed: new(true),
		})
		if err != nil {
			return nil, err
		}
		part := box.Mark("")
		if at == 0 {
			part = picture.Mark{Width: view.Width, Height: bottom}
		}
		strips = append(strips, picture.Strip{PNG: shot, Part: part, Y: part.Y + at - area.Y})
		if atEnd := at < wanted-1 || at >= scroller.Range-1; atEnd {
			footer := picture.Mark{Y: bottom, Width: view.Width, Height: view.Height - bottom}
			strips = append(strips, picture.Strip{PNG: shot, Part: footer, Y: bottom + at - area.Y})
			break
		}
		if bottom+at >= area.Y+area.Height {
			break
		}
	}
	return picture.Stitch(strips, area.Width, area.Height, asPNG)
}

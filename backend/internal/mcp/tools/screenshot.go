package tools

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	cdppage "github.com/chromedp/cdproto/page"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/picture"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/autofill"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/tab/snapshot"
)

type screenshotArgs struct {
	FullPage bool   `json:"fullPage" doc:"The whole page, in parts"`
	Offset   int    `json:"offset" doc:"With fullPage: the y to start at"`
	Ref      string `json:"ref" doc:"Only this element"`
	Annotate bool   `json:"annotate" doc:"Draw refs on the picture"`
	Path     string `json:"path" doc:"Also save it full size to this new .png or .jpg file"`
	Common
}

var screenshotTool = define("browser_screenshot", reads, "See the viewport, the full page or one element as a picture.",
	takeScreenshot)

func takeScreenshot(c *call, args screenshotArgs) error {
	if err := c.Acquire(control.Read); err != nil {
		return err
	}
	if args == (screenshotArgs{Common: args.Common}) && glance(c) {
		return nil
	}
	if err := c.Enter(c.Tab); err != nil {
		return err
	}
	if args.Path != "" {
		c.RecordTarget(args.Ref)
	}
	var notes []string
	if err := c.Read(func(ctx context.Context) error {
		return autofill.Veiled(ctx, c.Page, c.Redactor, func() (err error) {
			notes, err = shoot(ctx, c, args)
			return err
		})
	}); err != nil {
		return err
	}
	c.reply.say(c.header())
	c.sayIfReloaded()
	c.reply.listWithin(notes, "refs")
	return nil
}

// glance captures the active tab of the person's own browser without attaching the debugger.
func glance(c *call) bool {
	glancer, can := c.Browsers.Driver(c.Tab.Browser).(driver.Glancer)
	// A password can only be blanked from inside the page, and the person's changes only be read there.
	if trust := &c.Tab.State.Trust; !can || c.Tab.Attached() != nil || trust.NearSecret() || trust.HadPassword() ||
		c.Control.Unseen(c.Tab) {
		return false
	}
	data, err := glancer.Glance(c.Ctx, c.Tab.Target())
	if err != nil {
		return false
	}
	fitted, err := picture.Fit(data, math.MaxInt, nil)
	if err != nil {
		return false
	}
	c.reply.image = fitted.JPEG
	c.reply.say(c.header(), fmt.Sprintf("The viewport, as %d×%d device pixels.", fitted.Width, fitted.Height))
	return true
}

// framing says what a picture shows.
type framing struct {
	shown page.Layout
	// area is the part of the page for the reply, and saved that for a file.
	area, saved page.Rect
	// scroller is set for a full page.
	scroller script.Scroller
	what     string
}

func shoot(ctx context.Context, c *call, args screenshotArgs) (notes []string, err error) {
	if notes, err = awaitPDF(ctx, c); err != nil {
		return nil, err
	}
	var f framing
	switch {
	case step.NamesElement(args.Ref):
		args.FullPage = false
		f.shown, f.area, f.what, err = frameElement(ctx, c, args.Ref)
		f.saved = f.area
	case args.FullPage:
		var scrollBack func()
		f, scrollBack, err = framePage(ctx, c, args)
		defer scrollBack()
	default:
		f.shown, err = c.Page.Layout(ctx)
		f.area, f.saved = f.shown.View, f.shown.View
		f.what = fmt.Sprintf("The viewport, y %.0f to %.0f of %g", f.area.Y, f.area.Y+f.area.Height, f.shown.Height)
	}
	if err != nil {
		return nil, err
	}
	area, marked := f.area, f.area
	if args.Path != "" {
		marked = f.saved
	}
	var marks []picture.Mark
	var legend []string
	if args.Annotate {
		if marks, legend, err = markControls(ctx, c, f.shown, marked); err != nil {
			return nil, err
		}
	}
	data, err := capture(ctx, c, f, area, cdppage.CaptureScreenshotFormatJpeg)
	if err != nil {
		return nil, err
	}
	fitted, err := picture.Fit(data, int(math.Round(area.Width)), marks)
	if err != nil {
		return nil, err
	}
	c.reply.image = fitted.JPEG
	note := fmt.Sprintf("%s, as %d×%d pixels.", f.what, fitted.Width, fitted.Height)
	if ratio := area.Width / float64(fitted.Width); math.Abs(ratio-1) > 0.01 {
		note += fmt.Sprintf(" Multiply by %.2f for x and y.", ratio)
	}
	notes = append(notes, note)
	if end := area.Y + area.Height; args.FullPage && end < f.shown.Height {
		notes = append(notes, fmt.Sprintf("… more below: offset=%g", end))
	}
	if args.Path != "" {
		saved, err := saveShot(ctx, c, args, f, marks)
		if err != nil {
			return nil, err
		}
		notes = append(notes, saved)
	}
	return append(notes, legend...), nil
}

func frameElement(ctx context.Context, c *call, ref string) (shown page.Layout, area page.Rect, what string, err error) {
	element, err := c.View.Resolve(ctx, ref, true)
	if err != nil {
		return shown, area, "", err
	}
	engine := element.Document.Engine()
	if err := errors.Join(engine.Reveal(ctx, element.Node, script.Nearest), engine.Frame(ctx)); err != nil {
		return shown, area, "", err
	}
	if area, err = action.BoundsOf(ctx, element); err != nil {
		return shown, area, "", err
	}
	if area.Width < 1 || area.Height < 1 {
		return shown, area, "", fault.New(fault.TargetNotFound,
			"%s is hidden, so there is nothing to picture. Reveal it first.", element)
	}
	shown, err = c.Page.Layout(ctx)
	area.X, area.Y, what = max(0, area.X+shown.View.X), max(0, area.Y+shown.View.Y), element.String()
	if tallest := float64(3 * picture.MaxSide); area.Height > tallest {
		area.Height, what = tallest, fmt.Sprintf("The top %g of %g pixels of %s", tallest, area.Height, element)
	}
	area.Width = min(area.Width, 3*picture.MaxSide)
	return shown, area, what, err
}

func capture(ctx context.Context, c *call, f framing, area page.Rect, format cdppage.CaptureScreenshotFormat) ([]byte, error) {
	if f.scroller.Inner {
		return stitch(ctx, c, f.scroller, f.shown.View, area, format == cdppage.CaptureScreenshotFormatPng)
	}
	params := cdppage.CaptureScreenshotParams{Format: format, OptimizeForSpeed: new(true)}
	if format == cdppage.CaptureScreenshotFormatJpeg {
		params.Quality = new(int64(picture.Quality))
	}
	if view := f.shown.View; area != view {
		params.Clip = &cdppage.Viewport{X: area.X, Y: area.Y, Width: area.Width, Height: area.Height, Scale: 1}
		// Going beyond the viewport resizes the page for a moment, which it can notice.
		params.CaptureBeyondViewport = new(area.X < view.X || area.Y < view.Y ||
			area.X+area.Width > view.X+view.Width || area.Y+area.Height > view.Y+view.Height)
	}
	return c.Page.Screen.Capture(ctx, params)
}

func saveShot(ctx context.Context, c *call, args screenshotArgs, f framing, marks []picture.Mark) (string, error) {
	format, note := cdppage.CaptureScreenshotFormatPng, ""
	if extension := strings.ToLower(filepath.Ext(args.Path)); extension == ".jpg" || extension == ".jpeg" {
		format = cdppage.CaptureScreenshotFormatJpeg
	}
	if args.FullPage {
		note = fmt.Sprintf(", y %g to %g", f.saved.Y, f.saved.Y+f.saved.Height)
	}
	data, err := capture(ctx, c, f, f.saved, format)
	if err == nil && len(marks) > 0 {
		data, err = picture.Annotate(data, f.saved.Width, marks, format == cdppage.CaptureScreenshotFormatPng)
	}
	if err != nil {
		return "", err
	}
	path, err := c.Save(args.Path, data)
	return "Saved " + path + note, err
}

// markControls returns a labelled box for each control in an area, and the lines that the labels stand for.
func markControls(
	ctx context.Context, c *call, shown page.Layout, area page.Rect,
) (marks []picture.Mark, legend []string, err error) {
	controls, err := c.View.Operable(ctx, maxLimit/2)
	if err != nil {
		return nil, nil, err
	}
	for _, control := range controls {
		box, err := action.BoundsOf(ctx, control)
		if snapshot.Changing(err) {
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		box.X, box.Y = box.X+shown.View.X-area.X, box.Y+shown.View.Y-area.Y
		if box.Width > 0 && box.X+box.Width > 0 && box.Y+box.Height > 0 && box.X < area.Width && box.Y < area.Height {
			marks, legend = append(marks, box.Mark(control.Ref)), append(legend, control.String())
		}
	}
	return marks, legend, nil
}

// awaitPDF waits for a PDF to be drawn, and has a note if it was not.
func awaitPDF(ctx context.Context, c *call) (notes []string, err error) {
	if !c.Page.ShowsPDF() {
		return nil, nil
	}
	drawn, err := c.Page.AwaitPDFDrawn(ctx)
	if !drawn {
		notes = []string{"No text of the PDF is in view: its page is empty or only a picture, or is not drawn yet."}
	}
	return notes, err
}

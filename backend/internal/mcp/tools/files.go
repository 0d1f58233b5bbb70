package tools

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	cdppage "github.com/chromedp/cdproto/page"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/base/redact"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/formats/pdf"
	"pillion/backend/internal/tab/autofill"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/tab/page"
)

type filesArgs struct {
	Action    string `json:"action" is:"required" enum:"downloads|list,wait_download,pdf,read,har,video_start,video_stop"`
	Path      string `json:"path" doc:"The file to read; or the new one to save, by default in the downloads folder"`
	Query     string `json:"query" is:"words" doc:"With read: text to find"`
	Offset    int    `json:"offset" doc:"With read: as a reply gives it"`
	TimeoutMs int    `json:"timeoutMs"`
	Common
}

func (a filesArgs) onlyReads() bool {
	return a.Action == "downloads" || a.Action == "wait_download" || a.Action == "read"
}

var filesTool = define("browser_files", acts,
	"List your downloads, wait for one to finish, read a PDF or text file, or save the page as a PDF, "+
		"its requests as a HAR or the tab as a video.", manageFiles)

func manageFiles(c *call, args filesArgs) error {
	switch args.Action {
	case "pdf":
		return savePDF(c, args.Path)
	case "har":
		return saveHAR(c, args.Path)
	case "video_start":
		return startVideo(c, args.Path)
	case "video_stop":
		return stopVideo(c, args.Path)
	case "read":
		return readFile(c, args)
	case "wait_download":
		return waitForDownload(c, timeoutOf(args.TimeoutMs))
	}
	c.Listing = step.ListIfFailed
	var rows []string
	for _, download := range slices.Backward(c.Control.Downloads()) {
		rows = append(rows, downloadRow(download.Download))
	}
	if c.reply.listWithin(rows, "older downloads") == 0 {
		c.reply.say("No downloads.")
	}
	return nil
}

func downloadRow(d driver.Download) string {
	name := quote.Text(quote.Cut(d.Name, 200))
	switch {
	case d.State == driver.Downloading:
		return fmt.Sprintf("downloading %s: %d of %d bytes", name, d.Received, d.Total)
	case d.State == driver.DownloadFailed:
		return "failed " + name
	case d.Path == "":
		return fmt.Sprintf("done %s, on the remote browser's machine", name)
	}
	return fmt.Sprintf("done %s (%d bytes)", d.Path, d.Received)
}

// waitForDownload returns a download that began since the agent's last action, once none is running.
func waitForDownload(c *call, timeout time.Duration) error {
	var latest browser.Download
	since := c.Control.LastActed()
	done := c.Control.AwaitDownloads(timeout, func(all []browser.Download) bool {
		if len(all) > 0 {
			latest = all[len(all)-1]
		}
		if slices.ContainsFunc(all, browser.Download.Running) {
			since = time.Time{}
			return false
		}
		return len(all) > 0 && latest.Started.After(since)
	})
	switch {
	case c.Ctx.Err() != nil:
		return context.Cause(c.Ctx)
	case !done && latest.Running():
		return fault.New(fault.Timeout, "After %s it is still %s. Wait again.", timeout, downloadRow(latest.Download))
	case !done:
		return fault.New(fault.Timeout,
			"No download began since your last action, in %s. Start one, or list earlier ones with action downloads.", timeout)
	case latest.State == driver.DownloadFailed:
		return fault.New(fault.NavigationFailed, "The download of %s failed. Start it again.",
			quote.Text(quote.Cut(latest.Name, 200)))
	}
	c.reply.say(downloadRow(latest.Download))
	c.awaitedDownload = latest.Name
	return nil
}

func readFile(c *call, args filesArgs) error {
	path, err := c.Files().ForReading(args.Path)
	if err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > pdf.MaxSize {
		return fault.New(fault.NotAllowed, "%q has %d MB, and up to %d are read.", path, info.Size()>>20, pdf.MaxSize>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return fault.Invalid("Cannot read the file (%w). Check the path.", err)
	}
	c.reply.limit, c.Last().Subject = textLimit, filepath.Base(path)
	part, shown := step.Part{Query: strings.TrimSpace(args.Query), Offset: max(args.Offset, 0)}, ""
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // What it cannot decode is refused below.
	switch {
	case pdf.Is(data), strings.EqualFold(filepath.Ext(path), ".pdf"):
		shown, err = c.ReadPDF(c.Ctx, data, part, c.reply.room())
	case utf8.Valid(text) && !bytes.ContainsRune(text, 0):
		shown, err = c.ReadText(strings.ReplaceAll(string(text), "\r\n", "\n"), part, c.reply.room())
	default:
		err = fault.Invalid("%q is neither a PDF nor text in UTF-8 or UTF-16, so it cannot be read here. "+
			"Use a program that knows its format.", path)
	}
	c.reply.say(shown)
	return err
}

func savePDF(c *call, path string) error {
	if err := c.Use(control.Read); err != nil {
		return err
	}
	var printed cdppage.PrintToPDFResult
	if err := c.Read(func(ctx context.Context) error {
		// A PDF keeps the text under a blanked-out area.
		if err := autofill.Search(ctx, c.Page, c.Redactor); err != nil || c.Tab.State.Trust.ReachesSecret() {
			return cmp.Or(err, fault.New(fault.NotAllowed,
				"No PDF is made, because %w. Finish signing in, or leave the page, first.", page.ErrHasSecret))
		}
		var err error
		printed, err = cdp.Call(ctx, c.Page.Session(), cdppage.PrintToPDF, cdppage.PrintToPDFParams{PrintBackground: new(true)})
		return err
	}); err != nil {
		return err
	}
	saved, err := c.Save(cmp.Or(path, defaultPath(c, ".pdf")), printed.Data)
	if err == nil {
		c.reply.say(c.header(), fmt.Sprintf("Saved %s (%d bytes)", saved, len(printed.Data)))
	}
	return err
}

// defaultPath names a new file in the downloads folder after the tab and the time.
func defaultPath(c *call, extension string) string {
	return filepath.Join(c.Settings.DownloadDir(),
		c.Tab.ID+"-"+strings.ReplaceAll(time.Now().Format("20060102-150405.000"), ".", "-")+extension)
}

// maskedNote must be called after saving any text, so that masking in a file is always reported.
func maskedNote(count int) string {
	if count <= 0 {
		return ""
	}
	return fmt.Sprintf("In the file, %s stands for %d value(s) that were taken for a password, key or card number.",
		redact.Mask, count)
}

package page

import (
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/dom"
	cdppage "github.com/chromedp/cdproto/page"
	"golang.org/x/sync/errgroup"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/chrome/cdp"
)

const (
	uploadChunk = 1 << 20
	// chunksAtOnce keeps every process that relays chunks busy. Sent one at a time, the largest upload can time out.
	chunksAtOnce = 4
	// maxStagedBytes limits the files that are sent as content, which must all fit in the page's process.
	maxStagedBytes = 200 << 20
)

// Chooser is a page's request for files.
type Chooser struct {
	ID       int64
	Multiple bool
	// Document and Input name the file input, which need not be attached.
	Document *Document
	Input    Node
}

func (p *Page) watchChooser(s *cdp.Session) {
	cdp.On(s, cdppage.FileChooserOpened, func(e cdppage.EventFileChooserOpened) {
		// The File System Access pickers have no input to give files to.
		if e.BackendNodeID == 0 {
			p.noteAsked(&Asked{Kind: "picker", Declined: true})
		}
		p.update(func(state *State) {
			if frame := p.frames[e.FrameID]; frame != nil && frame.document != nil && e.BackendNodeID != 0 {
				state.Chooser = &Chooser{
					ID: promptIDs.Add(1), Multiple: e.Mode == cdppage.FileChooserOpenedModeSelectMultiple,
					Document: frame.document, Input: e.BackendNodeID,
				}
			}
		})
	})
	cdp.On(s, cdppage.WindowOpen, func(e cdppage.EventWindowOpen) {
		p.events.Emit(Event{Kind: WindowRequested, Payload: e.URL})
	})
}

// InterceptChooser turns file dialogs into State.Chooser until stop is called.
// A browser without windows always does so.
func (p *Page) InterceptChooser() (stop func()) {
	change := func(by int) {
		p.mu.Lock()
		defer p.mu.Unlock()
		was := p.intercepts > 0
		p.intercepts += by
		if now := p.intercepts > 0; now != was {
			for s := range p.sessions {
				cdp.Send(s, cdppage.SetInterceptFileChooserDialog, cdppage.SetInterceptFileChooserDialogParams{Enabled: now})
			}
		}
	}
	change(+1)
	return func() { change(-1) }
}

// ChooseFiles answers the chooser with this id. No paths cancels it.
func (p *Page) ChooseFiles(ctx context.Context, id int64, paths []string) error {
	var chooser *Chooser
	p.update(func(s *State) {
		if s.Chooser != nil && s.Chooser.ID == id {
			chooser, s.Chooser = s.Chooser, nil
		}
	})
	switch {
	case chooser == nil:
		return errAnswered
	case len(paths) == 0:
		return chooser.Document.Engine().CancelChooser(ctx, chooser.Input)
	default:
		return chooser.Document.SetFiles(ctx, chooser.Input, paths)
	}
}

// CheckUpload refuses files that are too large to send to this browser.
func (p *Page) CheckUpload(paths []string) error {
	var total int64
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil { // Reading the file later reports the error.
			total += info.Size()
		}
	}
	if total > maxStagedBytes && !p.config.Traits.SharedDisk {
		return phrase.New("This browser takes up to {size} MB in one upload. Choose fewer files.", maxStagedBytes>>20).For(
			fault.New(fault.NotAllowed, "This browser takes up to %d MB in one upload, and these files have %.1f MB. "+
				"Upload fewer at a time, or use Pillion's own browser.",
				maxStagedBytes>>20, float64(total)/(1<<20)))
	}
	return nil
}

// SetFiles replaces a file input's files with these local files.
func (d *Document) SetFiles(ctx context.Context, input Node, paths []string) error {
	if d.Page().config.Traits.SharedDisk {
		return d.Explain(cdp.Do(ctx, d.Session, dom.SetFileInputFiles,
			dom.SetFileInputFilesParams{BackendNodeID: input, Files: paths}))
	}
	if err := d.Page().CheckUpload(paths); err != nil {
		return err
	}
	if err := d.Engine().ClearStagedFiles(ctx); err != nil {
		return err
	}
	for _, path := range paths {
		if err := d.stageFile(ctx, path); err != nil {
			return err
		}
	}
	return d.Engine().GiveStagedFiles(ctx, input)
}

// stageFile sends a file's bytes to a browser that cannot open it by path.
func (d *Document) stageFile(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	mediaType, _, _ := mime.ParseMediaType(mime.TypeByExtension(filepath.Ext(path)))
	if err := d.Engine().StageFile(ctx, filepath.Base(path), mediaType); err != nil {
		return err
	}
	sending, live := errgroup.WithContext(ctx)
	sending.SetLimit(chunksAtOnce)
	for index := 0; live.Err() == nil; index++ {
		chunk := make([]byte, uploadChunk)
		n, err := file.Read(chunk)
		if errors.Is(err, io.EOF) {
			return sending.Wait()
		}
		if err != nil {
			return errors.Join(err, sending.Wait())
		}
		sending.Go(func() error { return d.Engine().StageChunk(live, index, chunk[:n]) })
	}
	return cmp.Or(sending.Wait(), context.Cause(ctx))
}

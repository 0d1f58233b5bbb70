package page

import (
	"context"
	"errors"
	"sync"
	"time"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/chrome/driver"
)

// VideoLimit is how long a video records before it stops by itself.
const VideoLimit = 10 * time.Minute

const maxVideoPart = 512 << 20

var recordingParams = cdppage.StartScreenRecordingParams{MaxWidth: 1280, MaxHeight: 1280, FrameRate: 15}

// VideoRecorder records a tab as a video.
type VideoRecorder struct {
	page *Page

	mu    sync.Mutex
	video *video
}

// video is a recording of the tab. The browser cannot pause one, so it is made in parts.
type video struct {
	// session is separate from the tab's, because a session that has a screencast cannot record.
	session *cdp.Session
	running bool
	// over is set once no more is to be recorded.
	over  bool
	parts []cdp.Reply[cdppage.StopScreenRecordingResult]
	read  Video
	limit *time.Timer
}

// Video is a finished recording.
type Video struct {
	// Parts are MP4 files. A new part starts each time the person hands the tab back.
	Parts [][]byte
	// Cut is set when it reached VideoLimit.
	Cut bool
}

// Start begins to record the tab.
func (r *VideoRecorder) Start(ctx context.Context) error {
	r.mu.Lock()
	recording := r.video != nil
	r.mu.Unlock()
	switch {
	case recording:
		return fault.Invalid("This tab is being recorded already. Stop that video first.")
	case r.page.config.Kind == driver.Personal:
		return fault.New(fault.NotAllowed,
			"The person's browser lets no extension record a tab. Use Pillion's own browser, or screenshots.")
	}
	v, err := r.open(ctx)
	if refusal, ok := errors.AsType[*cdp.Error](err); ok {
		return fault.New(fault.NotAllowed,
			"%s cannot record a tab (%s). Use a newer Chrome or Chromium, or screenshots.",
			r.page.config.Traits.Product, refusal.Message)
	} else if err != nil {
		return err
	}
	r.mu.Lock()
	r.video = v
	v.limit = time.AfterFunc(VideoLimit, func() {
		r.mu.Lock()
		v.over, v.read.Cut = true, true
		r.syncLocked()
		r.mu.Unlock()
		r.page.events.Emit(Event{Kind: StateChanged})
	})
	r.syncLocked()
	r.mu.Unlock()
	r.page.events.Emit(Event{Kind: StateChanged})
	return nil
}

func (r *VideoRecorder) open(ctx context.Context) (*video, error) {
	own, err := cdp.Call(ctx, r.page.session, target.GetTargetInfo, target.GetTargetInfoParams{})
	if err != nil {
		return nil, err
	}
	attached, err := cdp.Call(ctx, r.page.session, target.AttachToTarget,
		target.AttachToTargetParams{TargetID: own.TargetInfo.TargetID, Flatten: new(true)})
	if err != nil {
		return nil, err
	}
	v := &video{session: r.page.session.Child(attached.SessionID), running: true}
	if err := cdp.Do(ctx, v.session, cdppage.StartScreenRecording, recordingParams); err != nil {
		r.close(v)
		return nil, err
	}
	return v, nil
}

// syncLocked ends a part when the person takes the tab, and starts the next when they hand it back.
func (r *VideoRecorder) syncLocked() {
	v := r.video
	if v == nil {
		return
	}
	wanted := !v.over && !r.page.tab.Private.Load()
	if v.running && !wanted {
		v.parts = append(v.parts, cdp.Send(v.session, cdppage.StopScreenRecording, cdp.Empty{}))
	} else if wanted && !v.running {
		cdp.Send(v.session, cdppage.StartScreenRecording, recordingParams)
	}
	v.running = wanted
}

// Stop ends the recording and passes it to keep. If keep fails, the video stays for another try.
func (r *VideoRecorder) Stop(ctx context.Context, keep func(Video) error) error {
	r.mu.Lock()
	v := r.video
	if v == nil {
		r.mu.Unlock()
		return fault.Invalid("This tab has no video. " +
			"One ends unsaved when its tab is released or its browser restarts. Start one first.")
	}
	v.limit.Stop()
	v.over = true
	r.syncLocked()
	r.mu.Unlock()
	r.page.events.Emit(Event{Kind: StateChanged})
	// Nothing adds a part once it is over, and a tab takes one call at a time.
	for ; len(v.parts) > 0; v.parts = v.parts[1:] {
		stopped, err := v.parts[0].Wait(ctx)
		var part []byte
		if err == nil {
			part, err = cdp.ReadStream(ctx, v.session, stopped.Stream, maxVideoPart)
		}
		if err != nil {
			r.Drop()
			return fault.New(fault.BrowserUnavailable, "The browser did not give the video (%w). Record it again.", err)
		}
		v.read.Parts = append(v.read.Parts, part)
	}
	if err := keep(v.read); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.video = nil
	r.close(v)
	return nil
}

func (r *VideoRecorder) close(v *video) {
	cdp.Send(r.page.session, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: v.session.ID()})
}

// Running reports whether a part is being recorded.
func (r *VideoRecorder) Running() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.video != nil && r.video.running
}

// Drop ends the recording, if there is one, and keeps nothing of it.
func (r *VideoRecorder) Drop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.video != nil {
		r.close(r.video)
		r.video = nil
	}
}

func (r *VideoRecorder) sync() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.syncLocked()
}

package live

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/flows/recording"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/viewer/input"
)

// Recorded is the progress of the person's recording.
type Recorded struct {
	Steps int `json:"steps"`
	// Stopped is set while it waits for a name.
	Stopped bool `json:"stopped"`
}

var errNotRecording = phrase.New("Nothing is being recorded.")

// recording returns what records the person now, if anything does.
func (s *Server) recording() *recording.Recording {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.flows.recording == nil && s.flows.run != nil {
		return s.flows.run.mending
	}
	return s.flows.recording
}

// record calls note with the recording, if one is running.
func (s *Server) record(note func(*recording.Recording)) bool {
	running := s.recording()
	if running != nil {
		before := running.Steps()
		if note(running); running.Steps() != before {
			s.changed.Raise()
		}
	}
	return running != nil
}

func (s *Server) recordStep(tab *browser.Tab, step flow.Step) {
	s.record(func(r *recording.Recording) { r.Did(tab, step) })
}

// sendInput gives the page an event, through the recording if there is one.
func (v *viewer) sendInput(ctx context.Context, c *cast, event input.Event) {
	send := func() { v.person.Send(ctx, c.input, event) }
	if p := c.tab.Attached(); p == nil ||
		!v.server.record(func(r *recording.Recording) { r.Observe(ctx, c.tab, p, c.input.Gesture(event), send) }) {
		send()
	}
}

// recordFiles keeps only the name of a file that a web browser uploaded, since its path is not known.
func (s *Server) recordFiles(tab *browser.Tab, paths []string) {
	paths = slices.Clone(paths)
	for i, path := range paths {
		if strings.HasPrefix(path, s.uploadsDir()) {
			paths[i] = filepath.Base(path)
		}
	}
	s.record(func(r *recording.Recording) { r.Chose(tab, paths) })
}

func (v flowCommands) startRecording(context.Context, none) error {
	if err := v.checkTrusted(); err != nil {
		return err
	}
	s := v.server
	started := recording.Start(s.Browsers, s.Redactor)
	s.update(func() {
		if s.flows.recording == nil && s.flows.drafts == nil {
			s.flows.recording, started = started, nil
		}
	})
	if started != nil {
		started.Finish()
	}
	return nil
}

func (v flowCommands) stopRecording(ctx context.Context, _ none) error {
	s := v.server
	if tab, err := v.seenTab(ctx); err == nil {
		s.awaitInput(ctx, tab)
	}
	var drafts []flow.Draft
	if !s.record(func(r *recording.Recording) { drafts = r.Drafts(ctx); r.Finish() }) {
		return errNotRecording
	}
	if s.update(func() { s.flows.recording, s.flows.drafts = nil, drafts }); drafts == nil {
		return phrase.New("Nothing was recorded. Press Record, and then do the job.")
	}
	return nil
}

// saveRecording keeps the steps if they cannot be saved under that name. With no name it discards them.
func (v flowCommands) saveRecording(_ context.Context, args FlowName) error {
	s := v.server
	s.mu.Lock()
	drafts := s.flows.drafts
	s.mu.Unlock()
	if args.Name != "" {
		if drafts == nil {
			return errNotRecording
		}
		if err := v.checkTrusted(); err != nil {
			return err
		}
		f, err := flow.Composer{SignIns: s.SignIns.For, Redact: s.Redactor.Text}.Compose(flow.AskingFor(drafts))
		if err = cmp.Or(err, s.Flows.Free(args.Name)); err == nil {
			_, _, err = s.Flows.Save(args.Name, f)
		}
		if err != nil {
			return explainFlow(err)
		}
	}
	s.update(func() { s.flows.drafts, s.flows.revision = nil, s.flows.revision+1 })
	return nil
}

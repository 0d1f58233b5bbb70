package live

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/driver"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/viewer/recent"
	"pillion/backend/internal/viewer/stream"
)

const downloadChunk = 512 << 10

func (s *Server) noteDownload(d browser.Download) {
	// The page only suggests a name. The file may have been given a safer one, or a number.
	if d.Path != "" {
		d.Name = filepath.Base(d.Path)
	}
	if d.State == driver.DownloadFailed && d.Failure == "" && s.Browsers.Driver(d.Browser) == nil {
		d.Failure = "closed"
	}
	s.recent.NoteDownload(recent.Download{
		ID: d.ID, Name: quote.Cut(d.Name, maxTitle), Path: d.Path, Received: d.Received, Total: d.Total, State: string(d.State),
		Failure: d.Failure, Local: stream.IsFile(d.URL), Private: d.Tab != nil && d.Tab.Context != "",
	})
}

func (v *viewer) downloads() []recent.Download {
	return slices.DeleteFunc(v.server.recent.Downloads(), func(d recent.Download) bool { return d.Local && !v.local })
}

// DownloadID names a download.
type DownloadID struct {
	ID string `json:"id"`
}

func (v fileCommands) cancelDownload(_ context.Context, args DownloadID) error {
	for _, d := range v.server.Browsers.Downloads() {
		if d.ID != args.ID || !d.Running() {
			continue
		}
		if canceller, can := v.server.Browsers.Driver(d.Browser).(driver.DownloadCanceller); can {
			canceller.CancelDownload(d.ID)
			return nil
		}
		return phrase.New("Cancel this download in the browser that makes it.")
	}
	return nil
}

// DownloadPart asks for the chunk of a finished download that starts at Offset. Past its end the chunk is empty.
type DownloadPart struct {
	ID     string `json:"id"`
	Offset int64  `json:"offset"`
}

func (v fileCommands) readDownload(_ context.Context, args DownloadPart) ([]byte, error) {
	downloads := v.downloads()
	at := slices.IndexFunc(downloads, func(d recent.Download) bool { return d.ID == args.ID && d.Path != "" })
	if at < 0 {
		return nil, phrase.New("That download is no longer listed.")
	}
	file, err := os.Open(downloads[at].Path)
	if err != nil {
		return nil, phrase.New("The file has been moved or deleted.")
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.NewSectionReader(file, args.Offset, downloadChunk))
}

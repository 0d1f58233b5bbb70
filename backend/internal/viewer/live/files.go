package live

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/flows/recording"
	"pillion/backend/internal/tab/page"
	"pillion/backend/internal/tab/script"
	"pillion/backend/internal/viewer/input"
)

// Limits on what one connection may upload.
const (
	MaxUploadBytes = 4 << 30
	MaxUploadFiles = 1000
)

var errNotAsked = phrase.New("The page no longer asks for a file.")

// Files are what the person chose: uploads by their ID, or from the desktop window paths on this computer.
type Files struct {
	Uploads []int64  `json:"uploads"`
	Paths   []string `json:"paths"`
}

// Upload is the next chunk of a file. Size is the whole file's.
type Upload struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	Size int64  `json:"size"`
	Data []byte `json:"data"`
	// Folder is the ID of the first file of a chosen folder, or 0. Name is then a path that starts with the folder's name.
	Folder int64 `json:"folder,omitzero"`
}

// uploads are kept until Pillion quits, because a page reads its files only when it sends them.
type uploads struct {
	mu    sync.Mutex
	files map[int64]*upload
	bytes int64
}

type upload struct {
	path string
	// chosen is what the page is given: the file, or the folder that it was chosen with.
	chosen  string
	missing int64
}

func (s *Server) uploadsDir() string { return s.Home.Path("uploads") }

func (v fileCommands) upload(_ context.Context, chunk Upload) error {
	return v.uploads.add(v.server.uploadsDir(), chunk)
}

func (u *uploads) add(dir string, chunk Upload) (err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	file := u.files[chunk.ID]
	if file == nil {
		if file, err = u.begin(dir, chunk); err != nil {
			return err
		}
	}
	if int64(len(chunk.Data)) > file.missing {
		return phrase.New("“{name}” grew while it was sent. Choose it again.", chunk.Name)
	}
	out, err := os.OpenFile(file.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	written, err := out.Write(chunk.Data)
	file.missing -= int64(written)
	return errors.Join(err, out.Close())
}

// begin gives each chosen file or folder a folder of its own, so that it keeps its name and collides with no other.
func (u *uploads) begin(dir string, first Upload) (*upload, error) {
	if first.Size < 0 || first.Size > MaxUploadBytes-u.bytes || len(u.files) >= MaxUploadFiles {
		return nil, phrase.New("A viewer may upload {size} GiB in {count} files. Reload it to send more.",
			MaxUploadBytes>>30, MaxUploadFiles)
	}
	name := first.Name
	if first.Folder == 0 {
		name = name[strings.LastIndexAny(name, `/\`)+1:]
	}
	if !filepath.IsLocal(name) || name == "." || name != path.Clean(name) {
		return nil, phrase.New("“{name}” cannot be the name of a file here. Rename it.", first.Name)
	}
	folder, err := u.folderFor(dir, first)
	if err != nil {
		return nil, err
	}
	top, _, _ := strings.Cut(name, "/")
	file := &upload{path: filepath.Join(folder, name), chosen: filepath.Join(folder, top), missing: first.Size}
	if u.files == nil {
		u.files = map[int64]*upload{}
	}
	u.bytes += first.Size
	u.files[first.ID] = file
	return file, os.MkdirAll(filepath.Dir(file.path), 0o700)
}

func (u *uploads) folderFor(dir string, first Upload) (string, error) {
	if sibling := u.files[first.Folder]; sibling != nil && first.Folder != 0 {
		return filepath.Dir(sibling.chosen), nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(dir, "")
}

func (v fileCommands) pathsOf(files Files) ([]string, error) {
	if len(files.Paths) > 0 && !v.local {
		return nil, errLocalOnly
	}
	v.uploads.mu.Lock()
	defer v.uploads.mu.Unlock()
	paths := files.Paths
	for _, id := range files.Uploads {
		file := v.uploads.files[id]
		if file == nil || file.missing > 0 {
			return nil, phrase.New("A file did not arrive whole. Choose it again.")
		}
		if !slices.Contains(paths, file.chosen) {
			paths = append(paths, file.chosen)
		}
	}
	return paths, nil
}

// Choice answers a file chooser. No files cancels it.
type Choice struct {
	ID    int64 `json:"id"`
	Files Files `json:"files"`
}

func (v fileCommands) chooseFiles(ctx context.Context, args Choice) error {
	paths, err := v.pathsOf(args.Files)
	if err != nil {
		return err
	}
	p, err := v.personsPage(ctx)
	if err != nil {
		return err
	}
	if open := p.State().Chooser; open == nil || open.ID != args.ID {
		if len(paths) == 0 {
			return nil
		}
		return errNotAsked
	}
	if tab, err := v.seenTab(ctx); err == nil {
		v.server.recordFiles(tab, paths)
	}
	return p.ChooseFiles(ctx, args.ID, paths)
}

// ChooserID names a file chooser.
type ChooserID struct {
	ID int64 `json:"id"`
}

func (v fileCommands) wantedFiles(ctx context.Context, args ChooserID) (script.Wanted, error) {
	p, err := v.personsPage(ctx)
	if err != nil {
		return script.Wanted{}, err
	}
	open := p.State().Chooser
	if open == nil || open.ID != args.ID {
		return script.Wanted{}, errNotAsked
	}
	wanted, err := open.Document.Overlay().WantedFiles(ctx, open.Input)
	if wanted.Folder && !p.Traits().SharedDisk {
		_ = p.ChooseFiles(ctx, open.ID, nil) // The error returned below is more useful than this one.
		return wanted, phrase.New("This browser cannot be given a folder. Use Pillion’s own browser.")
	}
	return wanted, err
}

// Drop is files dropped on the page.
type Drop struct {
	At    page.Point `json:"at"`
	Files Files      `json:"files"`
	// Document is the Tab's Document at the time of the drop, which may have been before a long upload.
	Document int64 `json:"document"`
}

func (v fileCommands) drop(ctx context.Context, args Drop) error {
	paths, err := v.pathsOf(args.Files)
	if err != nil {
		return err
	}
	tab, err := v.personsTab(ctx)
	if err != nil {
		return err
	}
	top := tab.Attached().Top()
	if top == nil || top.Serial != args.Document || !v.maySee(tab) {
		return phrase.New("The page changed before the files had arrived, so it was not given them.")
	}
	return v.deliver(tab, []*page.Document{top}, 0, func(ctx context.Context) {
		v.server.record(func(r *recording.Recording) { r.Dropped(tab) })
		if err := input.Drop(ctx, top.Page(), args.At, paths); ctx.Err() == nil {
			v.reply(0, nil, err)
		}
	})
}

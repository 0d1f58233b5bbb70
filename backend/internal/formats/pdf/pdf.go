// Package pdf reads the text of PDF files with PDFium, which runs as WebAssembly with no access to the disk or the network.
package pdf

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"log/slog"
	goruntime "runtime"
	"slices"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"pillion/backend/internal/base/fault"
)

const (
	// MaxSize is the largest file that is read.
	MaxSize = 90 << 20
	// The library is unloaded, and its memory freed, when it has not been used for idleTimeout.
	idleTimeout = time.Minute
	maxReaders  = 4
	// memoryPages limits one reader to 1 GB.
	memoryPages = 1 << 14
)

// Is reports whether a file starts like a PDF, whose mark may come after a few other bytes.
func Is(data []byte) bool { return bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")) }

type readPages struct {
	file  [sha256.Size]byte
	pages []Page
}

// Library is PDFium, loaded on first use. It is safe for concurrent use.
type Library struct {
	// CacheDir keeps the compiled library, which takes seconds to make.
	CacheDir string

	mu     sync.Mutex
	pool   pdfium.Pool
	cache  wazero.CompilationCache
	users  int
	unload *time.Timer
	// last is what was read of the latest file, since a long one is read in many calls that each start at its top.
	last readPages
}

func (l *Library) borrow() (pool pdfium.Pool, giveBack func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.pool == nil {
		if err := l.loadLocked(); err != nil {
			return nil, nil, fault.New(fault.BrowserUnavailable,
				"The PDF library could not be loaded (%w). Check that %s can be written to.", err, l.CacheDir)
		}
	}
	l.users++
	return l.pool, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.users--
		l.unload.Reset(idleTimeout)
	}, nil
}

func (l *Library) loadLocked() (err error) {
	if l.cache, err = wazero.NewCompilationCacheWithDir(l.CacheDir); err != nil {
		return err
	}
	runtime := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithCompilationCache(l.cache).WithCloseOnContextDone(true).WithMemoryLimitPages(memoryPages)
	l.pool, err = webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), goruntime.NumCPU()),
		MaxTotal: maxReaders, RuntimeConfig: runtime, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
	l.unload = time.AfterFunc(idleTimeout, l.unloadIfUnused)
	return err
}

func (l *Library) unloadIfUnused() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.pool == nil || l.users > 0 {
		return
	}
	if err := errors.Join(l.pool.Close(), l.cache.Close(context.Background())); err != nil {
		slog.Warn("could not unload the PDF library", "error", err)
	}
	l.pool, l.cache, l.last = nil, nil, readPages{}
}

// Open passes a file to use, whose pages can be read until it returns.
func (l *Library) Open(ctx context.Context, data []byte, use func(*Document) error) error {
	pool, giveBack, err := l.borrow()
	if err != nil {
		return err
	}
	defer giveBack()
	reader, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	stop := context.AfterFunc(ctx, func() { _ = reader.Kill() })
	defer func() {
		if stop() {
			_ = reader.Close() // It is not used again.
		}
	}()
	document, err := reader.OpenDocument(&requests.OpenDocument{
		FileReader: bytes.NewReader(data), FileReaderSize: int64(len(data)),
	})
	if err != nil {
		return explain(ctx, err)
	}
	count, err := reader.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: document.Document})
	if err != nil || count.PageCount == 0 {
		return explain(ctx, cmp.Or(err, errors.New("it has no pages")))
	}
	file, opened := sha256.Sum256(data), &Document{ctx: ctx, lib: reader, handle: document.Document, Pages: count.PageCount}
	l.mu.Lock()
	if l.last.file == file {
		opened.read = slices.Clip(l.last.pages)
	}
	l.mu.Unlock()
	err = use(opened)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.last = readPages{file, opened.read}
	return err
}

func explain(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return fault.New(fault.NotAllowed,
			"The PDF is locked with a password, so its text cannot be read. Ask the person for an unlocked copy.")
	}
	return fault.Invalid("The PDF is broken (%v), so its text cannot be read. Get the file again.", err)
}

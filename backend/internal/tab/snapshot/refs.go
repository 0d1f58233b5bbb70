package snapshot

import (
	"log/slog"
	"math"
	"strconv"
	"sync"

	"pillion/backend/internal/base/settings"
)

const (
	refsVersion = 1
	// refsAhead is how many numbers one write reserves. After Pillion is killed, the unused ones are skipped.
	refsAhead = 5000
)

// Refs numbers the elements of every tab and every run, so that an old or misplaced ref matches nothing.
type Refs struct {
	path string

	mu             sync.Mutex
	last, reserved int64
}

type storedRefs struct {
	Last int64 `json:"last"`
}

// OpenRefs continues from the numbers that earlier runs used. The caller must call Close.
func OpenRefs(home settings.Home) (*Refs, error) {
	path := home.Path("refs.json")
	var stored storedRefs
	err := settings.Load(path, refsVersion, &stored)
	return &Refs{path: path, last: stored.Last, reserved: stored.Last}, err
}

func (r *Refs) next() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.last++; r.last > r.reserved {
		r.reserveLocked(r.last + refsAhead)
	}
	return "e" + strconv.FormatInt(r.last, 10)
}

// Close gives back the reserved numbers, which keeps the next run's refs short.
func (r *Refs) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.reserved > r.last {
		r.reserveLocked(r.last)
	}
}

// reserveLocked lets a read go on when the disk is full.
func (r *Refs) reserveLocked(upTo int64) {
	r.reserved = upTo
	if err := settings.Save(r.path, refsVersion, storedRefs{upTo}); err != nil {
		slog.Warn("could not store the last ref", "error", err)
	}
}

// PrivateRefs are for a reader whose refs no agent sees, so they are not stored.
func PrivateRefs() *Refs { return &Refs{reserved: math.MaxInt64} }

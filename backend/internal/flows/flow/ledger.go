package flow

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/settings"
)

// Result is what became of a row.
type Result string

// The results. Only a row that is NotSent, or has no result, is run again.
const (
	Done Result = "done"
	// NotSent is a run that stopped before sending anything, and Stopped one that stopped afterwards.
	NotSent Result = "not sent"
	Stopped Result = "stopped"
	// Unconfirmed is a run that sent a step which the site may or may not have taken.
	Unconfirmed Result = "unconfirmed"
	// Unknown is written before a row starts, and remains if no result is ever written.
	Unknown Result = "unknown"
)

// Result classifies a run.
func (o Outcome) Result() Result {
	switch {
	case o.Done():
		return Done
	case !o.Sent:
		return NotSent
	case o.Code == string(fault.OperationUncertain):
		return Unconfirmed
	}
	return Stopped
}

// Sent reports whether the site may have got any of a row.
func (r Result) Sent() bool { return r != "" && r != NotSent }

// RowEntry is one row's line in a ledger.
type RowEntry struct {
	Key     string `json:"key"`
	Line    int    `json:"line"`
	Result  Result `json:"result"`
	Message string `json:"message"`
	// Said is the site's own word on the row, and URL the address where it ended.
	Said string `json:"said,omitzero"`
	URL  string `json:"url,omitzero"`
	// Values are those that may be shown. Columns has a digest of each cell that may, and Secret a short one of the rest.
	Values  Values            `json:"values"`
	Columns map[string]string `json:"columns,omitempty"`
	Secret  string            `json:"secret,omitzero"`
}

const ledgerVersion = 1

// stored is a ledger's own file, which people and spreadsheets do not touch.
type stored struct {
	// Results is the path of the file that people read.
	Results   string     `json:"results"`
	Salt      string     `json:"salt"`
	KeyColumn string     `json:"keyColumn,omitzero"`
	Entries   []RowEntry `json:"entries"`
}

// Ledger knows what became of each row of a batch. The truth is in Pillion's folder, and a copy is at Path.
type Ledger struct {
	Path string

	own    string
	shown  []string
	lock   *flock.Flock
	stored stored
	places map[string]int
}

// OpenLedger loads a batch's earlier results, and locks out other runs of the batch until Close.
func OpenLedger(home settings.Home, path string, f Flow) (*Ledger, error) {
	whole, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	l := &Ledger{
		Path: path, own: home.Path("batches", fmt.Sprintf("%.8x.json", sha256.Sum256([]byte(whole)))), shown: f.Shown(),
		lock: flock.New(path + ".lock"), stored: stored{Results: whole, Salt: rand.Text()},
	}
	if locked, err := l.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("the results cannot be written (%w). Put the file in a folder that you can write to", err)
	} else if !locked {
		return nil, fmt.Errorf("another run is writing %s. Wait for it to end", path)
	}
	if err := l.load(); err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

func (l *Ledger) load() error {
	if err := settings.Load(l.own, ledgerVersion, &l.stored); err != nil {
		return err
	}
	listed, whole, err := readResults(l.Path)
	if errors.Is(err, os.ErrNotExist) {
		l.stored.Entries, l.stored.KeyColumn = nil, "" // Deleting the results is the way to run every row again.
		return nil
	}
	if err != nil && l.stored.Entries == nil {
		return fmt.Errorf(
			"%s says which rows have run, and cannot be read: %w. Restore it, or delete it to run every row again", l.Path, err)
	}
	l.stored.Entries = reconcile(l.stored.Entries, listed, whole && err == nil)
	return nil
}

// reconcile takes into a ledger what the person has changed in its copy. Deleting a line runs a row again that was not
// done, unless the copy has lost more than that.
func reconcile(own, listed []RowEntry, whole bool) []RowEntry {
	inCopy := map[string]RowEntry{}
	for _, entry := range listed {
		inCopy[entry.Key] = entry
	}
	for _, entry := range own {
		seen, has := inCopy[entry.Key]
		whole = whole && (has && seen.Result.Sent() || !entry.Result.Sent() || !has && entry.Result != Done)
	}
	var kept []RowEntry
	for _, entry := range own {
		seen, has := inCopy[entry.Key]
		if delete(inCopy, entry.Key); seen.Result == Done || !entry.Result.Sent() && seen.Result.Sent() {
			entry.Result = seen.Result
		}
		if has || !whole {
			kept = append(kept, entry)
		}
	}
	// These are from an earlier version, or from another folder.
	return append(kept, slices.DeleteFunc(listed, func(entry RowEntry) bool { return inCopy[entry.Key].Key == "" })...)
}

// Close releases the batch's lock.
func (l *Ledger) Close() {
	_ = l.lock.Close() // The lock is also released when the process exits.
	_ = os.Remove(l.lock.Path())
}

// Entry returns the line of a row that Match has placed.
func (l *Ledger) Entry(row Row) RowEntry {
	if at, placed := l.places[row.Key]; placed {
		return l.stored.Entries[at]
	}
	return RowEntry{}
}

// Begin marks a row as Unknown before it starts. If that fails the row must not start, so it stays NotSent.
func (l *Ledger) Begin(row Row, message string) error {
	err := l.Record(row, Unknown, Outcome{Report: message})
	if err != nil {
		_ = l.Record(row, NotSent, Outcome{Report: err.Error()}) // One of the two files may have taken the mark.
	}
	return err
}

// Record returns once a row's result is on disk.
func (l *Ledger) Record(row Row, result Result, o Outcome) error {
	entry := &l.stored.Entries[l.places[row.Key]]
	entry.Result, entry.Message, entry.Said, entry.URL = result, o.Report, o.Said, o.URL
	for i := range l.stored.Entries {
		if waiting := &l.stored.Entries[i]; waiting.Result == "" {
			waiting.Result, waiting.Message = NotSent, "It has not been started."
		}
	}
	// The copy comes first, since a row that is only in the ledger would pass for one whose line was deleted.
	return cmp.Or(writeResults(l.Path, l.shown, l.stored.Entries), settings.Save(l.own, ledgerVersion, l.stored))
}

// Match gives each row its line: by a column that tells rows apart, or else by all its values. It refuses where a row
// that was sent may now pass for a new one.
func (l *Ledger) Match(rows []Row, keyColumn string) error {
	column, err := l.keyColumnOf(rows, keyColumn)
	if err != nil {
		return err
	}
	identity := func(e RowEntry) string {
		if digest, _, _ := strings.Cut(e.Key, "-"); column == "" {
			return digest
		}
		return e.digestOf(column)
	}
	earlier := map[string][]int{}
	for i, entry := range l.stored.Entries {
		earlier[identity(entry)] = append(earlier[identity(entry)], i)
	}
	entries := mapEach(rows, l.entryFor)
	// Rows that differ only in a secret must each find their own line first.
	for _, sameSecret := range []bool{true, false} {
		for i := range entries {
			now, id := &entries[i], identity(entries[i])
			at := slices.IndexFunc(earlier[id], func(at int) bool {
				was := l.stored.Entries[at].Secret
				return now.Result == "" && (!sameSecret || was == "" || was == now.Secret)
			})
			if at < 0 {
				continue
			}
			was := l.stored.Entries[earlier[id][at]]
			if earlier[id] = slices.Delete(earlier[id], at, at+1); !sameSecret {
				continue
			}
			now.Result, now.Message, now.Said, now.URL = cmp.Or(was.Result, NotSent), was.Message, was.Said, was.URL
			if was.Result.Sent() && len(was.Values) > 0 {
				now.Values = was.Values
			}
		}
	}
	return l.adopt(rows, entries, earlier, column)
}

func (l *Ledger) adopt(rows []Row, entries []RowEntry, unmatched map[string][]int, column string) error {
	var orphans []RowEntry
	for _, indexes := range unmatched {
		for _, at := range indexes {
			if was := l.stored.Entries[at]; was.Result.Sent() {
				orphans = append(orphans, was)
			}
		}
	}
	slices.SortFunc(orphans, func(a, b RowEntry) int { return a.Line - b.Line })
	sends := slices.ContainsFunc(entries, func(e RowEntry) bool { return !e.Result.Sent() })
	lost := slices.IndexFunc(orphans, func(e RowEntry) bool { return column == "" || e.digestOf(column) == "" })
	if lost >= 0 && sends {
		return fmt.Errorf("nothing was sent, because %d row(s) that ran before are no longer in the file as they were, "+
			"the first from line %d, and may be in it changed. To go on, give --key with a column that tells rows apart "+
			"and was there before, or restore those rows. To run every row again, delete %s",
			len(orphans), orphans[lost].Line, l.Path)
	}
	l.places = map[string]int{}
	for i, row := range rows {
		l.places[row.Key] = i
	}
	for i := range orphans {
		// Its key may now be another row's.
		for _, taken := l.places[orphans[i].Key]; taken; _, taken = l.places[orphans[i].Key] {
			orphans[i].Key += "0"
		}
	}
	l.stored.Entries, l.stored.KeyColumn = append(entries, orphans...), column
	return nil
}

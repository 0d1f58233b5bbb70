package flow

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/base/sheet"
)

// Result is what became of a row.
type Result string

// The results. Only a row that is NotSent, or has no result, is run again.
const (
	Done Result = "done"
	// NotSent is a run that stopped before sending anything, and Stopped one that stopped afterwards.
	NotSent Result = "not sent"
	Stopped Result = "stopped"
	// Unknown is written before a row starts, and remains if no result is ever written.
	Unknown Result = "unknown"
)

// Result classifies a run.
func (o Outcome) Result() Result {
	switch {
	case o.Done():
		return Done
	case o.Sent:
		return Stopped
	}
	return NotSent
}

// Ledger is the file of a batch's results, used to resume the batch after an interruption.
type Ledger struct {
	Path    string
	shown   []string
	lock    *flock.Flock
	entries [][]string
}

// The first cells of a ledger's row.
var ledgerColumns = []string{"key", "line", "result", "message"}

// OpenLedger loads a batch's earlier results, and locks out other runs of the batch until Close.
func OpenLedger(path string, f Flow) (*Ledger, error) {
	l := &Ledger{Path: path, shown: f.Shown(), lock: flock.New(path + ".lock")}
	if locked, err := l.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("the results cannot be written (%w). Put the file in a folder that you can write to", err)
	} else if !locked {
		return nil, fmt.Errorf("another run is writing %s. Wait for it to end", path)
	}
	saved, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil
	}
	var table sheet.Table
	if err == nil {
		table, err = sheet.Read(saved, func(header []string) bool {
			return slices.Equal(header[:min(len(header), len(ledgerColumns))], ledgerColumns)
		})
	}
	if err != nil {
		l.Close()
		return nil, fmt.Errorf(
			"%s says which rows have run, and cannot be read: %w. Restore it, or delete it to run every row again", path, err)
	}
	for _, row := range table.Rows {
		l.entries = append(l.entries, row.Cells)
	}
	return l, nil
}

// Close releases the batch's lock.
func (l *Ledger) Close() {
	_ = l.lock.Close() // The lock is also released when the process exits.
	_ = os.Remove(l.lock.Path())
}

func (l *Ledger) indexOf(row Row) int {
	return slices.IndexFunc(l.entries, func(entry []string) bool { return entry[0] == row.Key })
}

// Earlier returns a row's result so far, or "".
func (l *Ledger) Earlier(row Row) (result Result, message string) {
	if at := l.indexOf(row); at >= 0 {
		return Result(strings.ToLower(strings.TrimSpace(l.entries[at][2]))), l.entries[at][3]
	}
	return "", ""
}

// Write returns once a row's result is on disk.
func (l *Ledger) Write(row Row, result Result, message string) error {
	entry := append([]string{row.Key, strconv.Itoa(row.Line), string(result), message},
		mapEach(l.shown, func(name string) string { return row.Values[name] })...)
	if at := l.indexOf(row); at >= 0 {
		l.entries[at] = entry
	} else {
		l.entries = append(l.entries, entry)
	}
	return settings.WriteWhole(l.Path, sheet.CSV(slices.Concat(ledgerColumns, l.shown), l.entries))
}

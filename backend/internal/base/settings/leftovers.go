package settings

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"
)

var (
	// A temporary copy is named after its file, with a random 32-bit number appended.
	temporaryName = regexp.MustCompile(`^(.*\D)(\d{7,10})$`)
	// A copy that is younger than this process may still be being written.
	started = time.Now()
	// cleaned has a *sync.Once for each path that this process writes.
	cleaned sync.Map
)

// RemoveLeftovers removes the temporary copies of stored files that a killed Pillion left in the folder.
func (h Home) RemoveLeftovers() {
	for _, folder := range []string{"", "profile", "flows", "batches", "timeline"} {
		removeCopies(h.Path(folder), func(name string) bool {
			return slices.Contains([]string{".json", ".jsonl", ".key", ".bak"}, filepath.Ext(name))
		})
	}
}

// removeLeftoversOf does that for one file, which may be anywhere, before this process first writes it.
func removeLeftoversOf(path string) {
	once, _ := cleaned.LoadOrStore(path, &sync.Once{})
	once.(*sync.Once).Do(func() {
		removeCopies(filepath.Dir(path), func(name string) bool { return name == filepath.Base(path) })
	})
}

// removeCopies ignores errors: the next run tries again.
func removeCopies(folder string, isOriginal func(name string) bool) {
	files, _ := os.ReadDir(folder)
	for _, file := range files {
		match := temporaryName.FindStringSubmatch(file.Name())
		if match == nil || !isOriginal(match[1]) {
			continue
		}
		// A name that ends in a date is more likely the person's own backup.
		_, notDate := time.Parse("20060102", match[2])
		if info, err := file.Info(); err == nil && notDate != nil && info.Mode().IsRegular() && info.ModTime().Before(started) {
			_ = os.Remove(filepath.Join(folder, file.Name()))
		}
	}
}

package timeline

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/settings"
)

func open(t *testing.T, home settings.Home) *Log {
	log, err := Open(home)
	require.NoError(t, err)
	return log
}

func objects(log *Log) (names []string) {
	for _, entry := range log.Entries() {
		names = append(names, entry.Object)
	}
	return names
}

func TestEntriesSurviveARestartUntilCleared(t *testing.T) {
	home := settings.Home(t.TempDir())
	log, changes := open(t, home), 0
	log.Watch(func() { changes++ })
	log.Add(Entry{Verb: "click", Object: "Pay now"}, []byte("picture"))
	log.Add(Entry{Verb: "type", Object: "名字"}, nil)
	require.Equal(t, 2, changes)

	log = open(t, home)
	require.Equal(t, []string{"Pay now", "名字"}, objects(log))
	first := log.Entries()[0].ID
	require.Equal(t, "picture", string(log.Thumbnail(first)))

	require.NoError(t, log.Clear())
	require.Nil(t, log.Thumbnail(first))
	log.Add(Entry{Object: "after"}, nil)
	require.Equal(t, []string{"after"}, objects(open(t, home)))
}

func TestTheOldestEntriesMakeRoom(t *testing.T) {
	home := settings.Home(t.TempDir())
	log := open(t, home)
	for n := range 3 * MaxEntries {
		log.Add(Entry{Object: strconv.Itoa(n)}, nil)
	}
	kept := objects(open(t, home))
	require.Len(t, kept, MaxEntries)
	require.Equal(t, strconv.Itoa(2*MaxEntries), kept[0])
	stored, err := os.ReadFile(log.folder.entriesFile())
	require.NoError(t, err)
	require.LessOrEqual(t, strings.Count(string(stored), "\n"), 2*MaxEntries+1)

	for range 6 {
		log.Add(Entry{}, make([]byte, maxThumbnailBytes/4))
	}
	files, err := os.ReadDir(log.folder.path)
	require.NoError(t, err)
	require.Len(t, files, 5, "four thumbnails and the entries")
	require.Len(t, log.Entries(), MaxEntries, "an entry outlasts its thumbnail")
}

func TestAWriteCutShortLosesOnlyItsOwnEntry(t *testing.T) {
	home := settings.Home(t.TempDir())
	log := open(t, home)
	log.Add(Entry{Object: "whole"}, nil)
	log.Add(Entry{Object: "cut"}, nil)
	file, err := os.Stat(log.folder.entriesFile())
	require.NoError(t, err)
	require.NoError(t, os.Truncate(log.folder.entriesFile(), file.Size()-10))

	open(t, home).Add(Entry{Object: "next"}, nil)
	require.Equal(t, []string{"whole", "next"}, objects(open(t, home)))
}

func TestADamagedFileIsSetAsideAndItsOtherEntriesStay(t *testing.T) {
	home := settings.Home(t.TempDir())
	const damaged = "{\"version\":2}\n{\"id\":1,\"objfct\":\"lost\"}\n{\"id\":2,\"object\":\"whole\"}\n"
	require.NoError(t, settings.WriteWhole(home.Path("timeline", "entries.jsonl"), []byte(damaged)))
	open(t, home).Add(Entry{Object: "next"}, nil)
	open(t, home).Add(Entry{Object: "last"}, nil)
	require.Equal(t, []string{"whole", "next", "last"}, objects(open(t, home)))
	kept, _ := filepath.Glob(home.Path("timeline", "*.damaged-*"))
	require.Len(t, kept, 1)
	text, err := os.ReadFile(kept[0])
	require.NoError(t, err)
	require.Equal(t, damaged, string(text))
}

func TestAFailureOfVersion1GetsItsReasonAndKeepsIt(t *testing.T) {
	home := settings.Home(t.TempDir())
	require.NoError(t, os.MkdirAll(home.Path("timeline"), 0o700))
	require.NoError(t, os.WriteFile(home.Path("timeline", "entries.jsonl"), []byte(`{"version":1}
{"id":1,"failure":"NAVIGATION_FAILED: The page could not be loaded (net::ERR_CONNECTION_REFUSED)."}
{"id":2,"failure":"NAVIGATION_FAILED: It is not trusted (net::ERR_CERT_INVALID).","reason":"BAD_CERTIFICATE"}
{"id":3,"failure":""}
`), 0o600))
	open(t, home).Add(Entry{Failure: "TIMEOUT: HTTP 500", Reason: "UNANSWERED"}, nil)
	var reasons []string
	for _, entry := range open(t, home).Entries() {
		reasons = append(reasons, entry.Reason+"/"+entry.Detail)
	}
	require.Equal(t,
		[]string{"NAVIGATION_FAILED/ERR_CONNECTION_REFUSED", "BAD_CERTIFICATE/ERR_CERT_INVALID", "/", "UNANSWERED/"}, reasons)
}

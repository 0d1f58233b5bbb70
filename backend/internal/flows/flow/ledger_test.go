package flow

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/base/settings"
)

// batch runs rows without a browser. A row whose name is "bad" stops.
type batch struct {
	t       *testing.T
	home    settings.Home
	results string
	flow    Flow
	// versions has the results as they were after each write.
	versions []string
}

func newBatch(t *testing.T) *batch {
	return &batch{
		t: t, home: settings.Home(t.TempDir()), results: filepath.Join(t.TempDir(), "results.csv"),
		flow: Flow{Params: Values{"name": "Oak", "sum": "1"}},
	}
}

// run returns the names of the rows that it sent.
func (b *batch) run(csv, key string) (sent []string, err error) {
	rows, err := b.flow.Rows([]byte(csv), nil, anyStep)
	require.NoError(b.t, err)
	ledger, err := OpenLedger(b.home, b.results, b.flow)
	require.NoError(b.t, err)
	defer ledger.Close()
	if err := ledger.Match(rows, key); err != nil {
		return nil, err
	}
	for _, row := range rows {
		if result := ledger.Entry(row).Result; !result.Sent() {
			sent, result = append(sent, row.Values["name"]), map[bool]Result{true: Stopped, false: Done}[row.Values["name"] == "bad"]
			require.NoError(b.t, ledger.Record(row, result, Outcome{Report: "one\ntwo", Said: "Order 7", URL: "https://shop.test/7"}))
			b.versions = append(b.versions, b.read())
		}
	}
	return sent, nil
}

func (b *batch) sends(csv, key string, names ...string) {
	b.t.Helper()
	sent, err := b.run(csv, key)
	require.NoError(b.t, err)
	require.Equal(b.t, names, sent)
}

func (b *batch) read() string {
	text, err := os.ReadFile(b.results)
	require.NoError(b.t, err)
	return string(text)
}

func (b *batch) write(text string) {
	require.NoError(b.t, os.WriteFile(b.results, []byte(text), 0o600))
}

const threeRows = "id,name,sum\n007,Oak,12.50\n008,bad,2\n009,Elm,3\n"

func TestARowThatASpreadsheetHasChangedIsNotSentAgain(t *testing.T) {
	for change, rows := range map[string]string{
		"a number":    strings.NewReplacer("12.50", "12.5", "00", "").Replace(threeRows),
		"a case":      strings.Replace(threeRows, "Oak", "OAK", 1),
		"a parameter": "id,name,sum,note\n007,Oak,12.50,a\n008,bad,2,b\n009,Elm,3,c\n",
	} {
		b := newBatch(t)
		b.sends(threeRows, "", "Oak", "bad", "Elm")
		more := rows + "010,Fir,4\n"
		if change == "a parameter" {
			b.flow.Params["note"], more = "x", rows+"010,Fir,4,d\n"
		}
		_, err := b.run(more, "")
		require.ErrorContains(t, err, "--key", change)
		b.sends(more, "ID", "Fir")
		b.sends(more, "")
		require.Contains(t, b.read(), "Order 7,https://shop.test/7")
	}
}

func TestARowThatCouldNotBeginIsSentNextTime(t *testing.T) {
	b := newBatch(t)
	b.sends("name,sum\nOak,1\n", "", "Oak")
	const more = "name,sum\nOak,1\nElm,2\n"
	rows, err := b.flow.Rows([]byte(more), nil, anyStep)
	require.NoError(t, err)
	ledger, err := OpenLedger(b.home, b.results, b.flow)
	require.NoError(t, err)
	require.NoError(t, ledger.Match(rows, ""))
	ledger.Path = filepath.Join(b.results, "under a file")
	require.Error(t, ledger.Begin(rows[1], "Cut short."))
	ledger.Close()
	b.sends(more, "", "Elm")
}

func TestAKeyMustTellRowsApart(t *testing.T) {
	for key, problem := range map[string]string{"sum": "lines 2 and 3 are equal", "id": "line 3 has nothing", "other": "The file has"} {
		_, err := newBatch(t).run("id,name,sum\n1,Oak,2.0\n,Ash,2\n", key)
		require.ErrorContains(t, err, problem)
	}
}

func TestDamagedResultsSendNothing(t *testing.T) {
	b := newBatch(t)
	b.sends(threeRows, "", "Oak", "bad", "Elm")
	whole := b.read()
	records := strings.SplitAfter(strings.TrimPrefix(whole, "\ufeff"), "\r\n")
	slices.Reverse(records)
	damaged := append([]string{strings.Join(records, ""), "\xff\xfe\x00"}, b.versions...)
	for length := range len(whole) {
		damaged = append(damaged, whole[:length])
	}
	for _, text := range damaged {
		b.write(text)
		b.sends(threeRows, "")
	}
}

func TestDeletingALineOrTheFileRunsItAgain(t *testing.T) {
	b := newBatch(t)
	b.sends(threeRows, "", "Oak", "bad", "Elm")
	without := func(name string) string {
		return strings.Join(slices.DeleteFunc(strings.SplitAfter(b.read(), "/7\r\n"), func(record string) bool {
			return strings.Contains(record, ","+name+",")
		}), "")
	}
	b.write(without("bad"))
	b.sends(threeRows, "", "bad")
	b.write(without("Elm"))
	b.sends(threeRows, "")
	require.NoError(t, os.Remove(b.results))
	b.sends(threeRows, "", "Oak", "bad", "Elm")
}

func TestResultsWithoutALedgerAreBelieved(t *testing.T) {
	b := newBatch(t)
	b.sends(threeRows, "", "Oak", "bad", "Elm")
	b.home = settings.Home(t.TempDir())
	b.sends(strings.Replace(threeRows, "12.50", "12.5", 1)+"010,Fir,4\n", "name", "Fir")
}

func TestOnlyTheRowWhoseSecretHasChangedIsSentAgain(t *testing.T) {
	b := newBatch(t)
	b.flow.Params["pin"] = ""
	b.sends("name,sum,pin\nOak,1,tall-1\nOak,1,tall-2\nElm,1,tall-3\n", "", "Oak", "Oak", "Elm")
	b.sends("name,sum,pin\nOak,1,tall-2\nOak,1,tall-1\nElm,1,tall-4\n", "", "Elm")
	require.NotContains(t, b.read(), "tall")
}

func TestAnEmptyCellNeedsAnOptionalParameter(t *testing.T) {
	f := newBatch(t).flow
	_, err := f.Rows([]byte("name,sum\nOak,\n"), nil, anyStep)
	require.ErrorContains(t, err, `line 2: The parameter "sum" is empty`)
	f.Optional = []string{"sum"}
	for _, csv := range []string{"name,sum\nOak,\n", "name\nOak\n"} {
		rows, err := f.Rows([]byte(csv), nil, anyStep)
		require.NoError(t, err)
		require.Equal(t, Values{"name": "Oak", "sum": ""}, rows[0].Values)
	}
}

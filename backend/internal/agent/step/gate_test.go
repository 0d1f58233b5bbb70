package step

import (
	"context"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pillion/backend/internal/agent/testrig"
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/locator"
)

const shop = "https://shop.test/"

type bench struct {
	*testrig.Rig
	gate   *Gate
	listed []*Record
}

func onBench(t *testing.T, settingsFile string, test func(*testing.T, *bench)) {
	synctest.Test(t, func(t *testing.T) {
		b := &bench{Rig: testrig.New(t, settingsFile)}
		var err error
		b.gate, err = OpenGate(Deps{
			Home: b.Home, Settings: b.Settings, Browsers: b.Browsers, Hub: b.Hub,
			URLs: b.URLs, Redactor: b.Redactor, SignIns: b.SignIns,
		}, func(s *Session) { b.listed = append(b.listed, s.Records...) })
		require.NoError(t, err)
		t.Cleanup(b.gate.Close)
		test(t, b)
	})
}

func (b *bench) run(options Options, do func(*Session) error) *Record {
	return b.gate.Run(context.Background(), Caller{Agent: "tester", WorkDir: string(b.Home) + "-work"}, Plan{Op: "test"}, options, do)
}

func (b *bench) navigate(n Navigation) *Record {
	return b.run(Options{}, func(s *Session) error {
		_, _, err := s.Navigate(n)
		return err
	})
}

func (b *bench) act(options Options, steps ...action.Step) *Record {
	return b.run(options, func(s *Session) error {
		_, err := s.Act(steps...)
		return err
	})
}

func click(name string) action.Step {
	return action.Step{Op: action.Click, Target: action.Target{Locator: &locator.Locator{Role: "button", Name: name}}}
}

func TestARefusedStepNeverRunsAndIsListed(t *testing.T) {
	onBench(t, `{"approval": "readonly"}`, func(t *testing.T, b *bench) {
		ran := 0
		run := func(plan Plan) fault.Code {
			return fault.CodeOf(b.gate.Run(t.Context(), Caller{Agent: "tester"}, plan, Options{}, func(*Session) error {
				ran++
				return nil
			}).Err)
		}
		assert.Equal(t, fault.NotAllowed, run(Plan{}))
		assert.Equal(t, fault.InvalidRequest, run(Plan{OnlyReads: true, Invalid: fault.Invalid("No.")}))
		assert.Empty(t, run(Plan{OnlyReads: true}))
		b.gate.Life.Cancel()
		assert.Equal(t, fault.BrowserUnavailable, run(Plan{OnlyReads: true}))
		assert.Equal(t, []int{1, 4}, []int{ran, len(b.listed)})
	})
}

func TestListingChoosesWhatReachesTheTimeline(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		for listing, want := range map[Listing]int{ListAlways: 2, ListIfFailed: 1, ListNever: 0} {
			b.listed = nil
			b.run(Options{Listing: listing}, func(*Session) error { return nil })
			b.run(Options{Listing: listing}, func(*Session) error { panic("a bug") })
			assert.Len(t, b.listed, want)
		}
	})
}

func TestTheAddressAndFileRulesHoldForATypedStep(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		assert.Equal(t, fault.BlockedURL, fault.CodeOf(b.navigate(Navigation{URL: "chrome://settings"}).Err))
		require.NoError(t, b.navigate(Navigation{URL: shop}).Err)
		upload := click("Receipt")
		upload.Op, upload.Files = action.Upload, []string{b.Home.Path("settings.json")}
		err := b.act(Options{}, click("Pay"), upload).Err
		assert.Regexp(t, "^NOT_ALLOWED: Step 2 of 2: .*\nNo step ran", err.Error())
		assert.Empty(t, b.Latest().Saw())
	})
}

func TestATargetIsRecordedOnlyIfTheOutcomeIsRead(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		b.navigate(Navigation{URL: shop})
		read, unread := b.act(Options{}, click("Pay")), b.act(Options{Unread: true}, click("Pay"))
		assert.Equal(t, []action.Input{action.Confirmed, action.Confirmed}, []action.Input{read.Input, unread.Input})
		assert.Equal(t, "Pay", read.Recorded.Name)
		assert.Nil(t, unread.Recorded)
	})
}

func TestAMissingTargetIsAwaitedForAsLongAsTheOptionsSay(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		b.navigate(Navigation{URL: shop})
		for _, timeout := range []time.Duration{0, 10 * time.Second} {
			began := time.Now()
			assert.Equal(t, fault.TargetNotFound, fault.CodeOf(b.act(Options{TargetTimeout: timeout}, click("Gone")).Err))
			assert.InDelta(t, timeout, time.Since(began), float64(time.Second))
		}
	})
}

func TestAFileIsNumberedOnlyOnRequest(t *testing.T) {
	onBench(t, "{}", func(t *testing.T, b *bench) {
		dir := t.TempDir()
		save := func(number bool) (path string, err error) {
			b.gate.Run(t.Context(), Caller{Agent: "tester", WorkDir: dir}, Plan{}, Options{NumberFiles: number}, func(s *Session) error {
				path, err = s.Save("rows.csv", []byte("a"))
				return err
			})
			return filepath.Base(path), err
		}
		first, _ := save(true)
		second, _ := save(true)
		_, err := save(false)
		assert.Equal(t, []string{"rows.csv", "rows (2).csv"}, []string{first, second})
		assert.Error(t, err)
	})
}

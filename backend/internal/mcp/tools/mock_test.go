package tools

import (
	"testing"

	"pillion/backend/internal/tab/page"

	"github.com/stretchr/testify/assert"
)

func TestAMockThatCannotWorkIsRefusedWithTheCause(t *testing.T) {
	onBench(t, `{}`, func(t *testing.T, b *bench) {
		b.openShop()
		for args, cause := range map[string]string{
			`{"status":500}`:                               "needs a url",
			`{"url":"/a"}`:                                 "what the mock does",
			`{"url":"/a","status":99}`:                     "200 to 599",
			`{"url":"/a","status":500,"fail":true}`:        "Leave one out",
			`{"url":"/a","delayMs":-1}`:                    "delayMs",
			`{"url":"wss://shop.test/*","fail":true}`:      "WebSocket",
			`{"url":"/a","headers":{"X-A":"1\r\nX-B: 2"}}`: "no valid header",
			`{"action":"clear","url":"/a"}`:                "no mock for",
		} {
			assert.Regexp(t, "^INVALID_REQUEST: .*"+cause, b.fails("mock", args))
		}
		assert.Contains(t, b.ok("mock", `{"action":"list"}`), "No mocks.")
	})
}

func TestWithoutScriptAMockMayOnlyFailOrDelay(t *testing.T) {
	onBench(t, `{"allowEval":false}`, func(t *testing.T, b *bench) {
		b.openShop()
		assert.Regexp(t, "^NOT_ALLOWED: .*allowEval", b.fails("mock", `{"url":"*.js","body":"steal()"}`))
		assert.Contains(t, b.ok("mock", `{"url":"*.js","fail":true,"status":0,"body":"","headers":{}}`), "*.js → net::ERR_FAILED")
	})
}

func TestMocksAndEmulationOutliveARestart(t *testing.T) {
	onBench(t, `{}`, func(t *testing.T, b *bench) {
		b.openShop()
		b.ok("mock", `{"url":"/a","status":404}`)
		b.ok("mock", `{"url":"/a","status":500,"delayMs":20}`)
		b.Browsers.Tabs()[0].State.SetEmulation(page.Emulation{Timezone: "Asia/Tokyo"})
		b.restart()
		assert.Contains(t, b.ok("manage", `{}`), "in force: mock /a → +20 ms, 500; timezone Asia/Tokyo")
	})
}

func TestAnEmulationThatCannotWorkIsRefusedWithTheCause(t *testing.T) {
	onBench(t, `{}`, func(t *testing.T, b *bench) {
		b.openShop()
		for args, cause := range map[string]string{
			`{"latitude":0,"longitude":0,"cpu":0,"permissions":[]}`: "Give width",
			`{"latitude":35.6}`:                   "go together",
			`{"latitude":139.7,"longitude":35.6}`: "order",
			`{"cpu":0.5}`:                         "times slower",
			`{"locale":"not a language"}`:         "language tag",
			`{"permissions":"everything"}`:        "notifications",
			`{"permissions":["geolocation"]}`:     "real one",
		} {
			assert.Regexp(t, "^INVALID_REQUEST: .*"+cause, b.fails("emulate", args))
		}
	})
}

package tools

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/tab/browser"
)

const (
	payNow   = `{"actions":[` + clickPay + `]}`
	asking   = `{"approval":"ask"}`
	openShop = `{"url":"` + shop + `"}`
)

func (b *bench) firstTab() *browser.Tab { return b.Browsers.Tabs()[0] }

// inBackground starts a call, and lets it run until it waits.
func (b *bench) inBackground(ctx context.Context, tool, args string) <-chan string {
	reply := make(chan string, 1)
	go func() {
		text, _ := b.callIn(ctx, tool, args)
		reply <- text
	}()
	synctest.Wait()
	return reply
}

func (b *bench) handBackWith(note string) {
	b.Hub.TakeOver(b.firstTab())
	b.Hub.HandBack(b.firstTab(), note)
}

func TestEveryKindOfActionMeetsTheNoteFirst(t *testing.T) {
	for name, call := range map[string][2]string{
		"click": {"act", payNow}, "keys": {"keys", `{"keys":"enter"}`}, "script": {"eval", `{"expression":"1"}`},
		"reload": {"navigate", `{"action":"reload"}`}, "leave": {"navigate", `{"url":"https://else.test/"}`},
		"new tab": {"tabs", `{"action":"new"}`}, "close": {"tabs", `{"action":"close"}`}, "emulate": {"emulate", `{"mobile":true}`},
	} {
		t.Run(name, func(t *testing.T) {
			onBench(t, `{}`, func(t *testing.T, b *bench) {
				b.openShop()
				b.handBackWith("Wait")
				before := b.Latest().Saw()
				require.Regexp(t, `^USER_HANDED_BACK: (?s).*Their note: "Wait"`, b.fails(call[0], call[1]))
				require.Equal(t, before, b.Latest().Saw())
				require.Len(t, b.Tabs(), 1)
				require.NotContains(t, b.ok("act", payNow), "Wait")
			})
		})
	}
}

func TestAChangeStopsOneActionUnlessTheAgentHasLooked(t *testing.T) {
	onBench(t, `{}`, func(t *testing.T, b *bench) {
		b.openShop()
		change := func(value string) {
			b.Hub.TakeOver(b.firstTab())
			b.Hub.PersonInput(b.firstTab())
			b.Latest().SetValue("Name", value)
			b.Hub.HandBack(b.firstTab(), "")
		}
		change("Ann")
		require.Contains(t, b.ok("tabs", `{}`), "handed t1 back")
		require.Regexp(t, `^USER_HANDED_BACK: (?s).*"Ann"`, b.fails("act", payNow))
		b.ok("act", payNow)

		change("Bea")
		b.ok("snapshot", `{}`)
		b.ok("act", payNow)

		b.handBackWith("")
		require.Contains(t, b.ok("act", payNow), "handed t1 back", "with no note and no change, nothing is refused")
	})
}

func TestAnActionSentBesideTheReplyWithTheNoteDoesNotRun(t *testing.T) {
	onBench(t, `{}`, func(t *testing.T, b *bench) {
		b.openShop()
		b.handBackWith("Wait")
		read := b.inBackground(t.Context(), "wait", `{"text":"never"}`)
		action := b.inBackground(t.Context(), "act", payNow)
		require.Contains(t, <-read, `Their note: "Wait"`)
		require.Regexp(t, `^USER_HANDED_BACK: `, <-action)
	})
}

func TestANoteOutlastsACancelledCallAndASmallReply(t *testing.T) {
	onBench(t, `{}`, func(t *testing.T, b *bench) {
		b.openShop()
		note := strings.Repeat("long ", 399) + "end"
		b.handBackWith(note)
		ctx, cancel := context.WithCancel(t.Context())
		lost := b.inBackground(ctx, "wait", `{"text":"never"}`)
		cancel()
		<-lost
		require.Contains(t, b.ok("snapshot", `{"maxChars":400}`), note)
	})
}

func TestAskingAgainGetsTheAnswerAndANewRequestWaits(t *testing.T) {
	onBench(t, `{}`, func(t *testing.T, b *bench) {
		b.openShop()
		for _, again := range []string{`{}`, `{"message":"Sign in"}`} {
			require.Contains(t, b.ok("ask_user", `{"message":"Sign in"}`), "still waiting")
			b.Hub.HandBack(b.firstTab(), "Done")
			require.Regexp(t, `handed the tab back.*\nTheir note: "Done"`, b.ok("ask_user", again))
		}
		b.ok("ask_user", `{"message":"Sign in"}`)
		b.Hub.HandBack(b.firstTab(), "Done")
		require.Regexp(t, `(?s)Their note: "Done".*still waiting`, b.ok("ask_user", `{"message":"Which size?"}`))
		require.Equal(t, []control.Ask{{Agent: "tester", Message: "Which size?", Tab: "t1"}}, b.Hub.State().Requests)
	})
}

func TestACardWaitsThroughTimeoutsTurnsAndRestarts(t *testing.T) {
	onBench(t, asking, func(t *testing.T, b *bench) {
		leave := b.Hub.Attend()
		require.Regexp(t, `^NOT_ALLOWED: still waiting: shop.test .*Repeat the call`, b.fails("navigate", openShop))
		leave()
		require.Contains(t, b.fails("navigate", openShop), "pillion open")
		time.Sleep(2 * time.Hour)
		b.restart()
		cards := b.Hub.State().Approvals
		require.Len(t, cards, 1)

		require.NoError(t, b.Hub.Answer(cards[0].ID, control.Once))
		require.Contains(t, b.ok("manage", `{"action":"end_turn"}`), "The person has allowed shop.test.")
		b.openShop()
		b.ok("manage", `{"action":"end_turn"}`)
		require.Contains(t, b.fails("snapshot", `{}`), "still waiting", "Once ends with the turn that used it")

		require.NoError(t, b.Hub.Answer(b.Hub.State().Approvals[0].ID, control.NotNow))
		require.Contains(t, b.fails("snapshot", `{}`), "they said no")
		require.Empty(t, b.Hub.State().Approvals)
	})
}

func TestARuleForManySitesSettlesTheirCards(t *testing.T) {
	onBench(t, asking, func(t *testing.T, b *bench) {
		open := func(host string) string { return `{"url":"https://` + host + `/"}` }
		b.fails("navigate", open("eu.shop.test"))
		require.NoError(t, b.Hub.Grant("*.shop.test", true))
		require.Empty(t, b.Hub.State().Approvals)
		require.NoError(t, b.Hub.Grant("*.pay.shop.test", false))
		require.NoError(t, b.Hub.Grant("help.pay.shop.test", true))
		for _, host := range []string{"shop.test", "www.shop.test", "a.eu.shop.test", "help.pay.shop.test"} {
			b.ok("navigate", open(host))
		}
		require.Contains(t, b.fails("navigate", open("card.pay.shop.test")), "chose never")
		require.Contains(t, b.fails("navigate", open("myshop.test")), "still waiting")
		require.Contains(t, b.fails("navigate", open("*.test")), "only they can")
		require.ErrorContains(t, b.Hub.Grant("shop.*", true), "*.example.com")
	})
}

func TestAnAgentKeepsItsTabsThroughARestartUntilItStaysSilent(t *testing.T) {
	onBench(t, `{}`, func(t *testing.T, b *bench) {
		b.openShop()
		b.ok("navigate", `{"url":"https://else.test/","agent":"other"}`)
		b.restart()
		require.Contains(t, b.ok("snapshot", `{}`), shop)
		require.Regexp(t, `^TAB_OWNED`, b.fails("snapshot", `{"tab":"t1","agent":"third"}`))
		b.ok("snapshot", `{"tab":"t2"}`)
		require.Regexp(t, `^TAB_OWNED`, b.fails("tabs", `{"action":"close","tab":"t2"}`))
		time.Sleep(time.Hour)
		b.ok("tabs", `{"action":"close","tab":"t2"}`)
	})
}

func TestARequestWhoseTabIsNotRestoredEndsAloud(t *testing.T) {
	onBench(t, `{"restoreTabs":false}`, func(t *testing.T, b *bench) {
		b.openShop()
		b.ok("ask_user", `{"message":"Sign in"}`)
		b.restart()
		require.Contains(t, b.ok("tabs", `{}`), `Your request "Sign in" has ended unanswered`)
	})
}

func TestANoteReachesAnAgentThatHasLetTheTabGo(t *testing.T) {
	onBench(t, `{}`, func(t *testing.T, b *bench) {
		b.openShop()
		b.ok("tabs", `{"action":"new"}`)
		b.Hub.TakeOver(b.firstTab())
		b.ok("manage", `{"action":"reset"}`)
		b.Hub.HandBack(b.firstTab(), "Leave it")
		require.Contains(t, b.ok("tabs", `{}`), `Their note: "Leave it"`)
	})
}

package tools

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/chrome/fakebrowser"
	"pillion/backend/internal/tab/browser"
)

var (
	modelAgents = []string{"a", "b", "c"}
	readOrInput = regexp.MustCompile(`^(Input\.|engine\.|Accessibility\.(get|query)|Page\.captureScreenshot)`)
	notePattern = regexp.MustCompile(`note-\d+`)
)

// model plays agents, a person and pages at random, and keeps its own account of what must then be true.
type model struct {
	*bench
	random  *rand.Rand
	story   []string
	serving *viewers
	viewers []*viewer
	running map[string]*runningCall

	// holds numbers the hold on each held tab, and concerned names the agents that each hold stopped.
	holds     map[string]int
	concerned map[int][]string
	holdAll   bool
	// requests has the tab of each open request, by "agent message"; cards has "agent site".
	requests map[string]string
	cards    map[string]bool
	// owed has the notes that each agent must still be told, and told those that it has been.
	owed, told map[string][]string

	mu sync.Mutex
	// commands are the reads and the input that the pages got during the current move.
	commands []fakebrowser.Command
}

type runningCall struct {
	reply  <-chan string
	cancel context.CancelFunc
}

// Run one seed alone with: go test ./backend/internal/mcp/tools -run 'Model/seed_7$'
func TestModelOfTheHandOff(t *testing.T) {
	seeds := uint64(16)
	if testing.Short() {
		seeds = 4
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			m := &model{
				random: rand.New(rand.NewPCG(seed, 0)), running: map[string]*runningCall{}, holds: map[string]int{}, concerned: map[int][]string{},
				requests: map[string]string{}, cards: map[string]bool{}, owed: map[string][]string{}, told: map[string][]string{},
			}
			onBench(t, asking, m.play, &fakebrowser.Browser{BrowserID: "pillion", Before: m.hear})
		})
	}
}

func (m *model) hear(command fakebrowser.Command) {
	// The title and the scroll position are followed for the viewers.
	forViewers := command.Method == "engine.reportTitle" || command.Method == "engine.followScroll"
	if readOrInput.MatchString(command.Method) && !forViewers {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.commands = append(m.commands, command)
	}
}

func (m *model) takeCommands() (commands []fakebrowser.Command) {
	m.mu.Lock()
	defer m.mu.Unlock()
	commands, m.commands = m.commands, nil
	return commands
}

func (m *model) play(t *testing.T, b *bench) {
	m.bench, m.serving = b, b.serveViewers()
	defer m.stop()
	defer func() {
		if t.Failed() {
			t.Log(strings.Join(m.story, "\n"))
		}
	}()
	require.NoError(t, b.Hub.Grant(shop, true))
	moves := []func(){
		m.agentActs, m.agentActs, m.agentActs, m.agentReads, m.agentReads, m.agentOpens, m.agentOpens, m.agentAsks, m.agentWantsSite, m.turnEnds,
		m.personTakesOver, m.personHandsBack, m.personHandsBack, m.personHandsBack, m.personAnswers, m.personMovesViewers,
		m.popupOpens, m.tabCloses, m.somethingRare,
	}
	for range 120 {
		pick(m, moves)()
		m.settle(3 * time.Second)
		m.checkHolds()
		m.checkViewers()
	}
	m.settle(time.Minute)
	for _, agent := range modelAgents {
		m.call(agent, "tabs", `"action":"list"`)
		require.Empty(t, m.owed[agent])
	}
}

func pick[T any](m *model, from []T) (one T) {
	if len(from) > 0 {
		one = from[m.random.IntN(len(from))]
	}
	return one
}

func (m *model) say(format string, args ...any) {
	m.story = append(m.story, fmt.Sprintf(format, args...))
}

func (m *model) held(tab *browser.Tab) bool { return m.holdAll || m.holds[tab.ID] != 0 }

// settle lets time pass, and checks the replies that come and what the pages got.
func (m *model) settle(duration time.Duration) (input bool) {
	time.Sleep(duration)
	synctest.Wait()
	for _, agent := range modelAgents {
		if call := m.running[agent]; call != nil && len(call.reply) > 0 {
			m.checkReply(agent, <-call.reply)
			call.cancel()
			delete(m.running, agent)
		}
	}
	for _, command := range m.takeCommands() {
		input = input || strings.HasPrefix(command.Method, "Input.")
		for _, tab := range m.Browsers.Tabs() {
			require.False(m.t, tab.Target() == command.Tab.Target && m.held(tab), "%s reached %s, which is held", command.Method, tab.ID)
		}
	}
	return input
}

func (m *model) checkReply(agent, reply string) {
	m.say("  %s got: %.160q", agent, reply)
	for _, note := range notePattern.FindAllString(reply, -1) {
		require.NotContains(m.t, m.told[agent], note, "told twice")
		m.told[agent] = append(m.told[agent], note)
		m.owed[agent] = slices.DeleteFunc(m.owed[agent], func(owed string) bool { return owed == note })
	}
	require.Empty(m.t, m.owed[agent], "the reply to %s lacks a note", agent)
}

func (m *model) checkHolds() {
	for _, tab := range m.Browsers.Tabs() {
		state := m.Hub.State()
		require.Equal(m.t, m.held(tab), state.HoldAll || state.Tabs[tab.ID].Held, "whether %s is held", tab.ID)
	}
}

func (m *model) checkViewers() {
	for _, viewer := range m.viewers {
		state, requests, cards := viewer.state.Load(), map[string]string{}, map[string]bool{}
		for _, tab := range state.Tabs {
			if ask := tab.Ask; ask != nil && ask.Tab == tab.ID && tab.Held && slices.Contains(state.Requests, *ask) {
				requests[ask.Agent+" "+ask.Message] = tab.ID
			}
		}
		for _, card := range state.Approvals {
			cards[card.Agent+" "+card.Site] = true
		}
		require.Equal(m.t, m.requests, requests)
		require.Equal(m.t, m.cards, cards)
	}
}

// start begins a call, unless the agent still waits for its last.
func (m *model) start(agent, tool, args string) bool {
	if m.running[agent] != nil {
		return false
	}
	m.say("%s calls %s %s", agent, tool, args)
	ctx, cancel := context.WithCancel(m.t.Context())
	m.running[agent] = &runningCall{m.inBackground(ctx, tool, fmt.Sprintf(`{"agent":%q,%s}`, agent, args)), cancel}
	return true
}

// call is start, and reports whether any page got input.
func (m *model) call(agent, tool, args string) (input bool) {
	return m.start(agent, tool, args) && m.settle(3*time.Second)
}

// someTab is mostly the agent's current one, and sometimes any.
func (m *model) someTab() string {
	if tab := pick(m, m.Browsers.Tabs()); tab != nil && m.random.IntN(3) == 0 {
		return fmt.Sprintf(`"tab":%q`, tab.ID)
	}
	return `"tab":""`
}

func (m *model) agentActs() {
	agent := pick(m, modelAgents)
	owed := len(m.owed[agent]) > 0
	require.False(m.t, m.call(agent, "act", m.someTab()+`,"actions":[`+clickPay+`]`) && owed, "%s acted before it had its note", agent)
}

func (m *model) agentReads() {
	m.call(pick(m, modelAgents), pick(m, []string{"snapshot", "console", "tabs"}), m.someTab())
}

func (m *model) agentOpens() {
	if len(m.Browsers.Tabs()) < 6 {
		m.call(pick(m, modelAgents), "navigate", `"newTab":true,"url":"`+shop+`"`)
	}
}

func (m *model) agentAsks() {
	agent, message := pick(m, modelAgents), fmt.Sprint("help-", len(m.story))
	tab := pick(m, slices.DeleteFunc(m.Browsers.Tabs(), func(tab *browser.Tab) bool { return m.Hub.State().Tabs[tab.ID].Owner != agent }))
	if tab == nil || !m.start(agent, "ask_user", fmt.Sprintf(`"tab":%q,"message":%q,"timeoutMs":%d`, tab.ID, message, pick(m, []int{1, 30_000}))) {
		return
	}
	m.hold(tab)
	maps.DeleteFunc(m.requests, func(request, on string) bool { return request[:1] == agent && m.holds[on] == m.holds[tab.ID] })
	m.requests[agent+" "+message] = tab.ID
}

func (m *model) agentWantsSite() {
	agent, site := pick(m, modelAgents), fmt.Sprintf("site-%d.test", len(m.story))
	if len(m.owed[agent]) == 0 && m.start(agent, "navigate", `"newTab":true,"url":"https://`+site+`/"`) {
		// A note that was not owed for certain may still have refused the call.
		if call := m.running[agent]; len(call.reply) == 0 || len(m.viewers) == 0 && m.Hub.State().Approvals != nil && m.lastCard().Site == site {
			m.cards[agent+" "+site] = true
		}
	}
}

func (m *model) lastCard() control.Approval {
	cards := m.Hub.State().Approvals
	return cards[len(cards)-1]
}

func (m *model) turnEnds() {
	agent := pick(m, modelAgents)
	m.say("%s's turn ends", agent)
	m.Hub.EndTurn(m.t.Context(), agent)
}

// hold gives a tab and its pop-ups a new hold, which takes in those that they were under.
func (m *model) hold(root *browser.Tab) {
	hold, tabs := len(m.story), m.Browsers.Tabs()
	absorbed := map[int]bool{}
	for _, tab := range tabs {
		for from := tab; from != nil; from = from.Opener {
			if from == root {
				absorbed[m.holds[tab.ID]], m.holds[tab.ID] = m.holds[tab.ID] != 0, hold
			}
		}
	}
	for _, tab := range tabs {
		if owner := m.Hub.State().Tabs[tab.ID].Owner; absorbed[m.holds[tab.ID]] || m.holds[tab.ID] == hold {
			m.holds[tab.ID], m.concerned[hold] = hold, append(m.concerned[hold], owner)
		}
	}
}

func (m *model) personTakesOver() {
	if tab := pick(m, m.Browsers.Tabs()); tab != nil && m.holds[tab.ID] == 0 {
		m.say("the person takes over %s", tab.ID)
		m.Hub.TakeOver(tab)
		m.hold(tab)
	}
}

func (m *model) personHandsBack() {
	tab := pick(m, slices.DeleteFunc(m.Browsers.Tabs(), func(tab *browser.Tab) bool { return !m.held(tab) }))
	if tab == nil {
		return
	}
	if m.random.IntN(2) == 0 {
		m.Hub.PersonInput(tab)
	}
	note, hold := pick(m, []string{"", fmt.Sprint("note-", len(m.story)), fmt.Sprint("note-", len(m.story))}), m.holds[tab.ID]
	m.say("the person hands back %s with %q", tab.ID, note)
	for _, agent := range modelAgents {
		known := slices.ContainsFunc(m.Hub.State().Agents, func(a control.AgentState) bool { return a.Name == agent })
		if note != "" && (m.holdAll && known || slices.Contains(m.concerned[hold], agent)) {
			m.owed[agent] = append(m.owed[agent], note)
		}
	}
	maps.DeleteFunc(m.requests, func(_, on string) bool { return m.holdAll || m.holds[on] == hold })
	maps.DeleteFunc(m.holds, func(_ string, other int) bool { return m.holdAll || other == hold })
	m.holdAll = false
	m.Hub.HandBack(tab, note)
}

func (m *model) personAnswers() {
	if card := pick(m, m.Hub.State().Approvals); card.ID != 0 {
		// Once is left out, since the tab that it opens would raise cards of its own in later turns.
		choice := pick(m, []control.Choice{control.Always, control.Never, control.NotNow})
		m.say("the person answers %s about %s", choice, card.Site)
		delete(m.cards, card.Agent+" "+card.Site)
		require.NoError(m.t, m.Hub.Answer(card.ID, choice))
	}
}

func (m *model) personMovesViewers() {
	if len(m.viewers) < 2 {
		m.say("a viewer opens")
		m.viewers = append(m.viewers, m.serving.open(m.t))
		return
	}
	m.say("the viewers close")
	for _, viewer := range m.viewers {
		require.NoError(m.t, viewer.Close())
	}
	m.viewers = nil
}

// loaded returns a tab that is not asleep, with its page in the fake browser.
func (m *model) loaded() (*browser.Tab, *fakebrowser.Tab) {
	tab := pick(m, m.Browsers.Tabs())
	for _, page := range m.Tabs() {
		if tab != nil && page.Target == tab.Target() {
			return tab, page
		}
	}
	return nil, nil
}

func (m *model) popupOpens() {
	if opener, page := m.loaded(); opener != nil && len(m.Browsers.Tabs()) < 9 {
		popup := page.OpenPopup()
		synctest.Wait()
		popup.Go(shop)
		tabs := m.Browsers.Tabs()
		m.say("%s opens %s", opener.ID, tabs[len(tabs)-1].ID)
		m.holds[tabs[len(tabs)-1].ID] = m.holds[opener.ID]
	}
}

func (m *model) tabCloses() {
	tab, page := m.loaded()
	if tab == nil {
		return
	}
	m.say("%s closes", tab.ID)
	heir, states := tab.Opener, m.Hub.State().Tabs
	for heir != nil && heir.Err() != nil {
		heir = heir.Opener
	}
	if heir != nil && m.holds[heir.ID] != m.holds[tab.ID] && !slices.Contains([]string{"", states[tab.ID].Owner}, states[heir.ID].Owner) {
		heir = nil
	}
	if heir != nil && m.holds[tab.ID] != 0 {
		m.hold(heir)
	}
	for request, on := range m.requests {
		if on == tab.ID && heir != nil {
			m.requests[request] = heir.ID
		} else if on == tab.ID {
			delete(m.requests, request)
		}
	}
	page.Close()
}

func (m *model) somethingRare() {
	if m.random.IntN(3) == 0 && len(m.Browsers.Tabs()) > 0 {
		m.say("the person takes over everything")
		m.holdAll = true
		m.Hub.TakeOverAll()
		return
	}
	m.say("Pillion restarts")
	m.Hub.PrepareToQuit()
	m.stop()
	m.restart()
	m.serving = m.serveViewers()
	for i := range m.viewers {
		m.viewers[i] = m.serving.open(m.t)
	}
}

// stop cuts off the running calls, whose replies reach nobody, and the viewers.
func (m *model) stop() {
	for _, call := range m.running {
		call.cancel()
		<-call.reply
	}
	clear(m.running)
	require.NoError(m.t, m.serving.Close())
	synctest.Wait()
}

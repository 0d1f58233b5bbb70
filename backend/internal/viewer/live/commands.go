package live

import (
	"context"
	"reflect"
	"time"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/quote"
	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/browser"
	"pillion/backend/internal/viewer/input"
)

const commandTimeout = time.Minute

// none is the arguments or the result of a command that has none.
type none struct{}

// request is a message from a viewer. Without an ID it gets a reply only if it fails.
type request struct {
	Call string `json:"call"`
	ID   int64  `json:"id"`
	// Tab is the tab that the person saw.
	Tab  string  `json:"tab"`
	Args cdp.Raw `json:"args"`
}

// A lane says where a command runs.
type lane int

const (
	// atOnce commands run on the reader, so they never wait for a browser.
	atOnce lane = iota
	// inOrder commands wait for the viewer's earlier ones of this lane.
	inOrder
	// aside commands run concurrently.
	aside
	// asideLocal commands are for viewers on this computer.
	asideLocal
)

type command struct {
	lane         lane
	args, result reflect.Type
	parse        func(args cdp.Raw) (handler, error)
}

type handler func(*viewer, context.Context) (any, error)

func define[A, R any](lane lane, handle func(*viewer, context.Context, A) (R, error)) command {
	return command{lane, reflect.TypeFor[A](), reflect.TypeFor[R](), func(raw cdp.Raw) (handler, error) {
		var args A
		err := cdp.Decode(raw, &args)
		return func(v *viewer, ctx context.Context) (any, error) { return handle(v, ctx, args) }, err
	}}
}

// do defines a command that has no result.
func do[A any](lane lane, handle func(*viewer, context.Context, A) error) command {
	return define(lane, func(v *viewer, ctx context.Context, args A) (none, error) { return none{}, handle(v, ctx, args) })
}

// commands is all that a viewer can do. frontend/src/link/protocol.ts is generated from it.
var commands = map[string]command{
	"drawn":    do(atOnce, (*viewer).drawn),
	"visible":  do(atOnce, (*viewer).setVisible),
	"resize":   do(atOnce, (*viewer).resize),
	"view":     do(atOnce, (*viewer).view),
	"follow":   do(atOnce, (*viewer).follow),
	"zoom":     do(atOnce, (*viewer).zoom),
	"stepZoom": do(atOnce, (*viewer).stepZoom),

	"mouse":    inputCommand[input.Mouse](),
	"touch":    inputCommand[input.Touch](),
	"key":      inputCommand[input.Key](),
	"text":     inputCommand[input.Text](),
	"compose":  inputCommand[input.Composition](),
	"paste":    inputCommand[input.Paste](),
	"edit":     inputCommand[input.Edit](),
	"pick":     inputCommand[input.Pick](),
	"drop":     do(aside, (*viewer).drop),
	"takeOver": do(atOnce, (*viewer).takeOver),
	"handBack": do(aside, (*viewer).handBack),

	"newTab":           do(aside, (*viewer).newTab),
	"newPlacedTab":     do(aside, (*viewer).newPlacedTab),
	"closeTab":         do(aside, (*viewer).closeTab),
	"reopenTab":        do(aside, (*viewer).reopenTab),
	"duplicateTab":     do(aside, (*viewer).duplicateTab),
	"moveTab":          do(atOnce, (*viewer).moveTab),
	"suggest":          define(atOnce, (*viewer).suggest),
	"grantWish":        do(aside, (*viewer).grantWish),
	"print":            define(aside, (*viewer).print),
	"navigate":         do(aside, (*viewer).navigate),
	"go":               do(aside, (*viewer).travel),
	"find":             define(inOrder, (*viewer).find),
	"answer":           do(aside, (*viewer).answer),
	"allowCertificate": do(aside, (*viewer).allowCertificate),
	"endAlterations":   do(aside, (*viewer).endAlterations),
	"approve":          do(aside, (*viewer).approve),
	"startBrowser":     do(aside, (*viewer).startBrowser),

	"fillSignIn":    do(aside, (*viewer).fillSignIn),
	"answerOffer":   define(aside, (*viewer).answerOffer),
	"listSignIns":   define(asideLocal, (*viewer).listSignIns),
	"saveSignIn":    define(asideLocal, (*viewer).saveSignIn),
	"removeSignIn":  do(asideLocal, (*viewer).removeSignIn),
	"importSignIns": define(asideLocal, (*viewer).importSignIns),

	"upload":         do(aside, (*viewer).upload),
	"chooseFiles":    do(aside, (*viewer).chooseFiles),
	"wantedFiles":    define(aside, (*viewer).wantedFiles),
	"cancelDownload": do(aside, (*viewer).cancelDownload),
	"readDownload":   define(aside, (*viewer).readDownload),
	"image":          define(aside, (*viewer).image),

	"startRecording": do(atOnce, (*viewer).startRecording),
	"stopRecording":  do(aside, (*viewer).stopRecording),
	"saveRecording":  do(aside, (*viewer).saveRecording),
	"listFlows":      define(aside, (*viewer).listFlows),
	"editFlow":       do(aside, (*viewer).editFlow),
	"startFlow":      do(aside, (*viewer).startFlow),
	"endFlow":        do(atOnce, (*viewer).endFlow),

	"timeline":      define(atOnce, (*viewer).timeline),
	"thumbnail":     define(atOnce, (*viewer).thumbnail),
	"clearTimeline": do(aside, (*viewer).clearTimeline),

	"hosts":     define(asideLocal, (*viewer).listHosts),
	"setUpHost": do(asideLocal, (*viewer).setUpHost),
	"doctor":    define(asideLocal, (*viewer).doctor),

	"setSetting":     do(asideLocal, (*viewer).setSetting),
	"setGrant":       do(asideLocal, (*viewer).setGrant),
	"removeGrant":    do(asideLocal, (*viewer).removeGrant),
	"closeBrowser":   do(asideLocal, (*viewer).closeBrowser),
	"restartBrowser": do(asideLocal, (*viewer).restartBrowser),
	"clearData":      do(asideLocal, (*viewer).clearData),
	"install":        do(asideLocal, (*viewer).installBrowser),
	"uninstall":      do(asideLocal, (*viewer).uninstallBrowser),
	"writeExtension": define(asideLocal, (*viewer).writeExtension),
	"decidePairing":  do(asideLocal, (*viewer).decidePairing),
	"revokeProfile":  do(asideLocal, (*viewer).revokeProfile),
	"invite":         define(asideLocal, (*viewer).invite),
	"revokeDevice":   do(asideLocal, (*viewer).revokeDevice),
}

var (
	errLocalOnly = phrase.New("This can only be done on the computer that runs Pillion.")
	errTooMany   = phrase.New("Too many commands are waiting. Try again in a moment.")
	errNoTab     = phrase.New("No tab is open.")
	errTabClosed = phrase.New("That tab has been closed.")
	errAgentActs = phrase.New("An agent is acting in this tab. Take over first.")
)

// parseRequest reads a message as far as it can, so that even a bad one can be answered by its ID.
func parseRequest(message []byte, local bool) (r request, lane lane, run handler, err error) {
	if err := cdp.Decode(message, &r); err != nil {
		return r, 0, nil, phrase.New("The message is not a command: {cause}", err)
	}
	command, known := commands[r.Call]
	if !known {
		return r, 0, nil, phrase.New("There is no command named “{name}”. Reload the viewer.", quote.Cut(r.Call, 40))
	}
	if command.lane == asideLocal && !local {
		return r, 0, nil, errLocalOnly
	}
	if run, err = command.parse(r.Args); err != nil {
		return r, 0, nil, phrase.New("The arguments of {name} cannot be read: {cause}", r.Call, err)
	}
	return r, command.lane, run, nil
}

type seenTabKey struct{}

func (v *viewer) receive(message []byte) {
	r, lane, run, err := parseRequest(message, v.local)
	if err != nil {
		v.reply(r.ID, nil, err)
		return
	}
	work := func() {
		ctx, cancel := context.WithTimeout(context.WithValue(v.life, seenTabKey{}, r.Tab), commandTimeout)
		defer cancel()
		result, err := run(v, ctx)
		v.reply(r.ID, result, err)
	}
	switch lane {
	case atOnce:
		work()
	case inOrder:
		if !v.ordered.add(work, len(message)) {
			v.reply(r.ID, nil, errTooMany)
		}
	case aside, asideLocal:
		select {
		case v.commands <- struct{}{}:
			go func() {
				defer func() { <-v.commands }()
				work()
			}()
		default:
			v.reply(r.ID, nil, errTooMany)
		}
	}
}

func (v *viewer) reply(id int64, result any, err error) {
	switch {
	case err != nil:
		v.send(Reply{ID: id, Error: forPerson(err)})
	case id != 0:
		v.send(Reply{ID: id, Result: result})
	}
}

// seenTab is the tab that the person was looking at when they gave the command.
func (v *viewer) seenTab(ctx context.Context) (*browser.Tab, error) {
	id, _ := ctx.Value(seenTabKey{}).(string)
	if id == "" {
		return nil, errNoTab
	}
	tab, err := v.server.Browsers.Tab(id)
	if err != nil {
		return nil, errTabClosed
	}
	return tab, nil
}

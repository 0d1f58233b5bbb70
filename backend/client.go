package backend

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/signin"
	"pillion/backend/internal/chrome/bridge"
	"pillion/backend/internal/flows/flow"
	"pillion/backend/internal/process/api"
	"pillion/backend/internal/process/client"
	"pillion/backend/internal/process/server"
)

type (
	// Client is how a command reaches the Pillion that serves a home.
	Client = client.Client
	// Status is what `pillion status` reports.
	Status = api.Status
	// BrowserStatus describes one browser that agents can name.
	BrowserStatus = api.BrowserStatus
	// AgentStatus describes one agent.
	AgentStatus = api.AgentStatus
	// PairRequest is an unpaired extension that waits for the person's answer.
	PairRequest = bridge.Request
	// Pairing is a profile of the person's own browser that they have approved.
	Pairing = bridge.Pairing
	// SignInDraft is a sign-in as the person gives it.
	SignInDraft = signin.Draft
	// Flow is a saved flow with its name, and FlowValues are the values of its parameters.
	Flow       = flow.Entry
	FlowValues = flow.Values
	// Batch is a flow with the rows of a CSV file, and RunOptions say how that or one run goes.
	Batch      = client.Batch
	RunOptions = client.RunOptions
	// RowResult is what became of one row of `pillion run --each`.
	RowResult = client.RowResult
	// Check is one line of `pillion doctor`.
	Check = api.Check
	// Message is a text for the person, and an error.
	Message = phrase.Message
	// Verdict is how a Check came out.
	Verdict = api.Verdict
)

// The verdicts. Warn marks a part that Pillion can do without.
const (
	OK   = api.OK
	Warn = api.Warn
	Fail = api.Fail
)

// ErrNotRunning is returned by a Client when nothing serves the home.
var ErrNotRunning = server.ErrNotRunning

// Judge makes a Check that has failed if err is set.
func Judge(name, detail string, err error, cure string) Check {
	return Outcome(errors.New(name), errors.New(detail), err, errors.New(cure))
}

// Outcome is Judge for texts that the viewer can translate.
func Outcome(name, detail, err, cure error) Check { return api.Outcome(name, detail, err, cure) }

// Warning makes a Check about a part that Pillion can do without.
func Warning(name, detail, cure error) Check { return api.NewCheck(Warn, name, detail, cure) }

// Phrase makes a text that the viewer can translate. code is an English literal with a {slot} for each argument.
func Phrase(code string, args ...any) *Message { return phrase.New(code, args...) }

// PhraseOf returns the Phrase that an error carries, or nil.
func PhraseOf(err error) *Message { return phrase.Of(err) }

// Tools returns the tools' definitions.
func Tools() []*mcp.Tool { return api.Catalog().Tools }

// CountTools connects as an MCP host does, and lists the tools.
func CountTools(ctx context.Context, transport mcp.Transport) (int, error) {
	return client.CountTools(ctx, transport)
}

// RowDone is the result of a row whose flow ran to its end, and RowNotSent that of one which is tried again.
const (
	RowDone    = flow.Done
	RowNotSent = flow.NotSent
)

// PrivateContext is the context of private tabs, for RunOptions.
const PrivateContext = flow.PrivateContext

// MessageOf is an error's text without the code that agents get.
func MessageOf(err error) string { return fault.MessageOf(err) }

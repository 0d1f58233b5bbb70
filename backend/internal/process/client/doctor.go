package client

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/process/api"
	"pillion/backend/internal/process/server"
)

const (
	listToolsTimeout = 30 * time.Second
	doctorName       = "pillion-doctor"
)

var cureByRestart = phrase.New("Run: pillion restart")

// Examine tries each part of Pillion, starting it if need be. It stops at a part that the rest depend on.
func (c Client) Examine(ctx context.Context) []api.Check {
	checks := []api.Check{examineSettings(c.Home), examineProfile(c.Home)}
	port := c.examinePort(ctx)
	if checks = append(checks, port); port.Verdict == api.Fail {
		return checks
	}
	checks = append(checks, api.Outcome(phrase.New("token"),
		phrase.New("MCP over HTTP takes the token in endpoint.json and refuses another"), c.probeToken(ctx), cureByRestart))
	browsers, err := api.Send(ctx, c.Home, api.ExamineOp, server.None{})
	if err != nil {
		return append(checks, api.NewCheck(api.Fail, phrase.New("browser"), err, cureByRestart))
	}
	return append(checks, browsers...)
}

func examineSettings(home settings.Home) api.Check {
	name, path := phrase.New("settings"), home.Path("settings.json")
	store, err := settings.Open(home)
	if err != nil {
		// The viewer shows the line above the page.
		return api.NewCheck(api.Fail, name, phrase.New("{path} has a mistake", path).For(err),
			phrase.New("Correct the file, or delete it for the defaults."))
	}
	detail, keys := path, []string{}
	for _, unknown := range store.Findings().UnknownKeys {
		detail, keys = detail+", "+unknown.String(), append(keys, unknown.Key)
	}
	if len(keys) == 0 {
		return api.NewCheck(api.OK, name, errors.New(path), nil)
	}
	return api.NewCheck(api.Warn, name,
		phrase.New("{path} has keys that name no setting: {keys}", path, strings.Join(keys, ", ")).For(errors.New(detail)),
		phrase.New("Pillion skips such a key. Correct its spelling, or remove it."))
}

func examineProfile(home settings.Home) api.Check {
	folder := home.Path("profile")
	err := cmp.Or(home.Make(), settings.ProbeFolder(folder, 1<<20))
	if err != nil {
		err = phrase.New("{path} cannot be written to ({cause})", folder, err).For(err)
	}
	return api.Outcome(phrase.New("profile"), errors.New(folder), err,
		phrase.New("Free some disk space, make the folder writable, or set PILLION_HOME to another one."))
}

func (c Client) examinePort(ctx context.Context) api.Check {
	var status api.Status
	name, err := phrase.New("port"), c.Start(ctx)
	if err == nil {
		status, err = api.Send(ctx, c.Home, api.StatusOp, server.None{})
	}
	if err != nil {
		return api.NewCheck(api.Fail, name, err, phrase.New("Put that right, then run this again."))
	}
	detail := phrase.New("Pillion {version} answers at {url}", status.Version, status.URL)
	if status.Version != api.Version {
		return api.NewCheck(api.Warn, name,
			phrase.New("{answer}, and this command is {version}", detail, api.Version), cureByRestart)
	}
	return api.NewCheck(api.OK, name, detail, nil)
}

type bearer string

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(r)
}

// probeToken runs after examinePort, in which the server has authenticated itself.
func (c Client) probeToken(ctx context.Context) error {
	client, err := server.NewClient(c.Home, server.Agents)
	if err != nil {
		return err
	}
	if file, err := os.Stat(c.Home.Path("endpoint.json")); err == nil && file.Mode()&0o077 != 0 && runtime.GOOS != "windows" {
		return phrase.New("other users can read {path}", c.Home.Path("endpoint.json"))
	}
	origin, token := client.Endpoint()
	try := func(token string) error {
		_, err := CountTools(ctx, &mcp.StreamableClientTransport{
			Endpoint: origin + "/mcp", HTTPClient: &http.Client{Transport: bearer(token)},
		})
		return err
	}
	if try("wrong") == nil {
		return phrase.New("the server takes a wrong token")
	}
	return try(token)
}

// CountTools connects as an MCP host does, and lists the tools.
func CountTools(ctx context.Context, transport mcp.Transport) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, listToolsTimeout)
	defer cancel()
	session, err := mcp.NewClient(&mcp.Implementation{Name: doctorName, Version: api.Version}, nil).Connect(ctx, transport, nil)
	if err != nil {
		return 0, err
	}
	defer session.Close()
	listed, err := session.ListTools(ctx, nil)
	if err != nil {
		return 0, err
	}
	return len(listed.Tools), nil
}

package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/process/api"
	"pillion/backend/internal/process/server"
)

const (
	listToolsTimeout = 30 * time.Second
	doctorName       = "pillion-doctor"
)

// Examine tries each part of Pillion, starting it if need be. It stops at a part that the rest depend on.
func (c Client) Examine(ctx context.Context) []api.Check {
	checks := []api.Check{
		examineSettings(c.Home),
		api.Judge("profile", c.Home.Path("profile"), cmp.Or(c.Home.Make(), settings.ProbeFolder(c.Home.Path("profile"), 1<<20)),
			"Free some disk space, make the folder writable, or set PILLION_HOME to another one."),
	}
	port := c.examinePort(ctx)
	if checks = append(checks, port); port.Verdict == api.Fail {
		return checks
	}
	checks = append(checks, api.Judge("token", "MCP over HTTP takes the token in endpoint.json and refuses another",
		c.probeToken(ctx), "Run: pillion restart"))
	browsers, err := api.Send(ctx, c.Home, api.ExamineOp, server.None{})
	if err != nil {
		return append(checks, api.Judge("browser", "", err, "Run: pillion restart"))
	}
	return append(checks, browsers...)
}

func examineSettings(home settings.Home) api.Check {
	store, err := settings.Open(home)
	check := api.Judge("settings", home.Path("settings.json"), err, "Correct the file, or delete it for the defaults.")
	if err != nil {
		return check
	}
	for _, unknown := range store.Findings().UnknownKeys {
		check.Verdict, check.Cure = api.Warn, "Pillion skips such a key. Correct its spelling, or remove it."
		check.Detail += ", " + unknown.String()
	}
	return check
}

func (c Client) examinePort(ctx context.Context) api.Check {
	var status api.Status
	err := c.Start(ctx)
	if err == nil {
		status, err = api.Send(ctx, c.Home, api.StatusOp, server.None{})
	}
	if err != nil {
		return api.Judge("port", "", err, "Put that right, then run this again.")
	}
	detail := fmt.Sprintf("Pillion %s answers at %s", status.Version, status.URL)
	if status.Version != api.Version {
		return api.Check{
			Name: "port", Verdict: api.Warn, Detail: detail + ", and this command is " + api.Version,
			Cure: "Run: pillion restart",
		}
	}
	return api.Judge("port", detail, nil, "")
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
		return fmt.Errorf("other users can read %s", c.Home.Path("endpoint.json"))
	}
	origin, token := client.Endpoint()
	try := func(token string) error {
		_, err := CountTools(ctx, &mcp.StreamableClientTransport{
			Endpoint: origin + "/mcp", HTTPClient: &http.Client{Transport: bearer(token)},
		})
		return err
	}
	if try("wrong") == nil {
		return errors.New("the server takes a wrong token")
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

package client

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"

	"golang.org/x/mod/semver"

	"pillion/backend/internal/base/settings"
	"pillion/backend/internal/process/api"
)

// afterTag is the end of what git describe calls a commit that follows a release.
var afterTag = regexp.MustCompile(`-(\d+)-g[0-9a-f]+$`)

// isOlder compares two of Pillion's versions. One that cannot be read is neither older nor newer.
func isOlder(running, own string) bool {
	split := func(version string) (release, commits string) {
		if match := afterTag.FindStringSubmatchIndex(version); match != nil {
			return "v" + version[:match[0]], "v" + version[match[2]:match[3]]
		}
		return "v" + version, "v0"
	}
	theirs, theirCommits := split(running)
	ours, ourCommits := split(own)
	order := cmp.Or(semver.Compare(theirs, ours), semver.Compare(theirCommits, ourCommits))
	return semver.IsValid(theirs) && semver.IsValid(ours) && order < 0
}

// inUse reports whether a restart could lose a call, an answer or a page's state.
func inUse(status api.Status) bool {
	return status.TakenOver || len(status.Waiting) > 0 ||
		slices.ContainsFunc(status.Agents, func(agent api.AgentStatus) bool { return agent.Busy || agent.Tab != "" }) ||
		slices.ContainsFunc(status.Browsers, func(b api.BrowserStatus) bool {
			return b.Kind == "own" && b.Status == "running" && b.Tabs > 0
		})
}

// replaceOlder replaces a running older version with this one. If that would lose something, it
// returns what to tell the agent.
func (c Client) replaceOlder(ctx context.Context) (advice string, err error) {
	status, err := c.Status(ctx)
	if err != nil || !isOlder(status.Version, api.Version) {
		return "", err
	}
	// Several hosts may start at once, and a later one must not quit the replacement.
	release, err := api.ClaimReplacement(ctx, c.Home)
	defer release()
	if err == nil {
		status, err = c.Status(ctx)
	}
	if err != nil || !isOlder(status.Version, api.Version) {
		return "", err
	}
	_, unreadable := settings.Open(c.Home)
	if inUse(status) || unreadable != nil || status.Desktop && !c.CanShowWindow() {
		return fmt.Sprintf("Pillion %s is installed, but %s is still running and cannot be replaced without disturbing someone. "+
			"If a tool or parameter is unknown, ask the person to run: pillion restart", api.Version, status.Version), nil
	}
	c.CanShowWindow = func() bool { return status.Desktop }
	if err := c.Quit(ctx); err != nil {
		return "", err
	}
	return "", c.Start(ctx)
}

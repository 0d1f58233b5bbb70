package hosts

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"pillion/backend"
)

// tomlServer is Pillion's table in Codex's config.toml. No TOML library keeps comments,
// so the table is cut and added as text, and the result is parsed to prove the rest unchanged.
type tomlServer struct {
	path   string
	server Server
	system string
}

// Codex clears a server's environment, and without these Pillion could show no window.
var desktopVariables = []string{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"}

var (
	anyTable = regexp.MustCompile(`^\s*\[.*\]\s*(#.*)?\n?$`)
	ownTable = regexp.MustCompile(`^\s*\[+\s*["']?mcp_servers["']?\s*\.\s*["']?pillion["']?\s*[.\]]`)

	errTOMLForm = backend.Phrase("mcp_servers is written in a form that Pillion cannot edit; give each server its own [mcp_servers.NAME] table")
)

func (s tomlServer) file() string { return s.path }

func (s tomlServer) add(text string) (string, error) {
	_, earlier, err := parseCodex(text)
	if err != nil {
		return "", err
	}
	entry := map[string]any{}
	if s.system == "linux" {
		entry["env_vars"] = desktopVariables
	}
	if earlier["command"] != nil {
		maps.Copy(entry, earlier)
	}
	entry["command"], entry["args"] = s.server.Command, s.server.Args
	table := marshalTOML(map[string]any{"mcp_servers": map[string]any{serverName: entry}})
	if marshalTOML(entry) == marshalTOML(earlier) {
		return text, nil
	}
	edited := withoutOwnTables(text)
	if strings.TrimSpace(edited) != "" {
		edited = strings.TrimRight(edited, "\n") + "\n\n"
	}
	edited += strings.TrimPrefix(table, "[mcp_servers]\n")
	return edited, checkCodex(text, edited, entry)
}

func (s tomlServer) remove(text string) (string, error) {
	if _, entry, err := parseCodex(text); entry == nil {
		return text, err
	}
	edited := strings.TrimRight(withoutOwnTables(text), "\n") + "\n"
	return edited, checkCodex(text, edited, nil)
}

func (s tomlServer) configured(text string) (server *Server, err error) {
	_, entry, err := parseCodex(text)
	if entry != nil {
		server = new(Server)
		err = toml.Unmarshal([]byte(marshalTOML(entry)), server)
	}
	return server, err
}

// parseCodex returns the document without Pillion's entry, and that entry.
func parseCodex(text string) (rest, entry map[string]any, err error) {
	if err := toml.Unmarshal([]byte(text), &rest); err != nil {
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := located.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return nil, nil, notValid("TOML", err)
	}
	if servers, ok := rest["mcp_servers"].(map[string]any); ok {
		entry, _ = servers[serverName].(map[string]any)
		if delete(servers, serverName); len(servers) == 0 {
			delete(rest, "mcp_servers")
		}
	}
	return rest, entry, nil
}

func checkCodex(before, after string, want map[string]any) error {
	was, _, _ := parseCodex(before)
	is, entry, err := parseCodex(after)
	if err != nil || marshalTOML(was) != marshalTOML(is) || marshalTOML(entry) != marshalTOML(want) {
		return errTOMLForm
	}
	return nil
}

// withoutOwnTables keeps the comments that end a table, which belong to the next one.
func withoutOwnTables(text string) string {
	var kept, pending string
	inOwn := false
	for line := range strings.Lines(text) {
		if anyTable.MatchString(line) {
			inOwn = ownTable.MatchString(line)
		}
		switch trimmed := strings.TrimSpace(line); {
		case !inOwn:
			kept, pending = kept+pending+line, ""
		case strings.HasPrefix(trimmed, "#") || trimmed == "" && pending != "":
			pending += line
		default:
			pending = ""
		}
	}
	return kept + pending
}

func marshalTOML(table map[string]any) string {
	text, _ := toml.Marshal(table) // It contains only parsed TOML values and strings.
	return string(text)
}

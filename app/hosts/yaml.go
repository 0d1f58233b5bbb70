package hosts

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"pillion/backend"
)

// dshPatch is Pillion's insert operation in cordis.patch.yml: one row for the server, one for
// the hook. It is cut and added as text, since writing the parsed file would reformat it.
type dshPatch struct {
	path   string
	server Server
	hooks  string
}

const (
	serverRow = "mcp-pillion"
	hooksRow  = "hooks-pillion"

	// JSON's strings and lists are YAML too.
	dshOperation = `- insert:
    - id: ` + serverRow + `
      name: '@deepseek-ai/dsh-mcp-client'
      config:
        serverName: pillion
        transport: stdio
        command: %s
        args: %s
    - id: ` + hooksRow + `
      name: '@deepseek-ai/dsh-hooks-claude-code'
      config:
        configPath: %s
`
)

var (
	emptyList   = regexp.MustCompile(`(?m)^\[\s*\] *\n?`)
	errYAMLForm = backend.Phrase(`the file is not a list with each operation on its own "- " line`)
)

type patchRow struct {
	ID     string    `yaml:"id"`
	Config yaml.Node `yaml:"config"`
}

func (r patchRow) isOwn() bool { return r.ID == serverRow || r.ID == hooksRow }

func (p dshPatch) file() string { return p.path }

func (p dshPatch) add(text string) (string, error) {
	earlier, err := p.configured(text)
	if err != nil || earlier != nil && earlier.Command == p.server.Command && slices.Equal(earlier.Args, p.server.Args) {
		return text, err
	}
	if text, err = p.remove(text); err != nil {
		return "", err
	}
	operations, err := parsePatch(text)
	if err != nil {
		return "", err
	}
	indent := ""
	if len(operations) == 0 {
		text = emptyList.ReplaceAllString(text, "")
	} else {
		first := strings.Split(text, "\n")[operations[0].Line-1]
		indent = first[:len(first)-len(strings.TrimLeft(first, " "))]
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	for line := range strings.Lines(fmt.Sprintf(dshOperation, asJSON(p.server.Command), asJSON(p.server.Args), asJSON(p.hooks))) {
		text += indent + line
	}
	return text, checkPatch(text, len(operations)+1)
}

func (p dshPatch) remove(text string) (string, error) {
	operations, err := parsePatch(text)
	if err != nil {
		return "", err
	}
	lines, left := strings.SplitAfter(text, "\n"), len(operations)
	for _, operation := range slices.Backward(operations) {
		rows := insertedRows(operation)
		if !slices.ContainsFunc(rows, patchRow.isOwn) {
			continue
		}
		if len(slices.DeleteFunc(rows, patchRow.isOwn)) > 0 {
			return "", backend.Phrase("line {line} inserts Pillion's rows together with others", operation.Line)
		}
		lines = slices.Delete(lines, operation.Line-1, lastLine(operation))
		if left--; left == 0 {
			lines = append(lines, "[]\n")
		}
	}
	text = strings.Join(lines, "")
	return text, checkPatch(text, left)
}

func (p dshPatch) configured(text string) (server *Server, err error) {
	operations, err := parsePatch(text)
	for _, operation := range operations {
		for _, row := range insertedRows(operation) {
			if row.ID == serverRow {
				err = row.Config.Decode(&server)
			}
		}
	}
	return server, err
}

func parsePatch(text string) ([]*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, notValid("YAML", err)
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	list := document.Content[0]
	if list.Kind != yaml.SequenceNode && list.Tag != "!!null" {
		return nil, errYAMLForm
	}
	return list.Content, nil
}

func checkPatch(text string, operations int) error {
	if parsed, err := parsePatch(text); err != nil || len(parsed) != operations {
		return errYAMLForm
	}
	return nil
}

func insertedRows(operation *yaml.Node) []patchRow {
	var parsed struct {
		Insert []patchRow `yaml:"insert"`
	}
	_ = operation.Decode(&parsed) // An operation of another shape is not Pillion's.
	return parsed.Insert
}

func lastLine(value *yaml.Node) int {
	last := value.Line
	for _, inner := range value.Content {
		last = max(last, lastLine(inner))
	}
	return last
}

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

package live

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/viewer/input"
	"pillion/backend/internal/viewer/stream"
)

var update = flag.Bool("update", false, "rewrite the viewer's protocol.ts")

const protocolFile = "../../../../frontend/src/link/protocol.ts"

func TestViewerTypesMatchGo(t *testing.T) {
	generated := typeScript()
	if *update {
		require.NoError(t, os.WriteFile(protocolFile, []byte(generated), 0o600))
	}
	written, err := os.ReadFile(protocolFile)
	require.NoError(t, err)
	require.Equal(t, generated, string(written), "run: go test ./backend/internal/viewer/live -run ViewerTypes -update")
}

func typeScript() string {
	types := declarations{}
	var out strings.Builder
	out.WriteString("// Generated from backend/internal/viewer/live by: go test ./backend/internal/viewer/live -run ViewerTypes -update\n")
	out.WriteString("\nexport interface Commands {\n")
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		fmt.Fprintf(&out, "  %s: { args: %s; result: %s };\n", name, types.of(commands[name].args), types.of(commands[name].result))
	}
	out.WriteString("}\n\nexport interface Events {\n")
	for _, e := range []event{State{}, Setup{}, SignIns{}, Comments{}, Flows{}, Reply{}, Icon{}, Ripple{}, Hover{}, Caret{}, Popup{}, Clipboard{}} {
		fmt.Fprintf(&out, "  %s: %s;\n", e.eventName(), types.of(reflect.TypeOf(e)))
	}
	out.WriteString("}\n")
	types.of(reflect.TypeFor[input.Report]())
	types.of(reflect.TypeFor[stream.FrameHeader]())
	for _, name := range slices.Sorted(maps.Keys(types)) {
		fmt.Fprintf(&out, "\nexport interface %s {\n%s}\n", name, types[name])
	}
	return out.String()
}

// declarations holds the fields of each interface by its name.
type declarations map[string]string

func (d declarations) of(t reflect.Type) string {
	switch t {
	case reflect.TypeFor[none]():
		return "Record<string, never>"
	case reflect.TypeFor[time.Time](), reflect.TypeFor[[]byte](), reflect.TypeFor[string]():
		return "string"
	case reflect.TypeFor[any](), reflect.TypeFor[cdp.Raw]():
		return "unknown"
	}
	switch t.Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.Int, reflect.Int64, reflect.Float64:
		return "number"
	case reflect.Slice:
		return d.of(t.Elem()) + "[]"
	case reflect.Map:
		return "Record<string, " + d.of(t.Elem()) + ">"
	case reflect.Pointer:
		return d.of(t.Elem()) + " | null"
	case reflect.Struct:
		fields := d.fields(t)
		if other, taken := d[t.Name()]; taken && other != fields {
			panic("two different types are named " + t.Name())
		}
		d[t.Name()] = fields
		return t.Name()
	default:
		panic("no TypeScript type for " + t.String())
	}
}

func (d declarations) fields(t reflect.Type) string {
	var lines strings.Builder
	for field := range t.Fields() {
		name, optional := strings.CutSuffix(field.Tag.Get("json"), ",omitzero")
		if name == "-" {
			continue
		}
		kind := d.of(field.Type)
		if values := field.Tag.Get("enum"); values != "" {
			kind = `"` + strings.ReplaceAll(values, ",", `" | "`) + `"`
		}
		if optional {
			name += "?"
		}
		line := fmt.Sprintf("  %s: %s;\n", name, kind)
		if len(line) > 121 { // As Biome breaks a long union.
			line = fmt.Sprintf("  %s:\n    | %s;\n", name, strings.ReplaceAll(kind, " | ", "\n    | "))
		}
		lines.WriteString(line)
	}
	return lines.String()
}

// Package frontend offers the built TypeScript to Go: the viewer, the scripts
// that run inside pages, and the browser extension.
package frontend

import (
	"embed"
	"fmt"
	"io/fs"
)

//go:embed all:dist
var dist embed.FS

// Viewer returns the viewer's files, with index.html at the root.
func Viewer() fs.FS { return folder("dist/viewer") }

// Extension returns the unpacked extension, with manifest.json at the root.
func Extension() fs.FS { return folder("dist/extension") }

// PageScript returns the bundle built from frontend/page/NAME/index.ts.
func PageScript(name string) (string, error) { return bundle("dist/page/" + name + ".js") }

// ScriptAPI returns the bundle built from frontend/script, which an agent's script runs on.
func ScriptAPI() (string, error) { return bundle("dist/script.js") }

func bundle(path string) (string, error) {
	source, err := dist.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("this binary was built without its frontend; build it with build/compile: %w", err)
	}
	return string(source), nil
}

func folder(path string) fs.FS {
	sub, _ := fs.Sub(dist, path) // Sub fails only on a malformed path.
	return sub
}

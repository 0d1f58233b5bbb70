package stack

import (
	"bytes"
	"regexp"
)

// hashedSource ends in a hash that webpack adds to keep names apart, and that the file's own name lacks.
var hashedSource = regexp.MustCompile(`^(webpack://.*)\?[0-9a-f]{4}$`)

// evaluatedModules finds the map of each module that webpack's eval-source-map has put into a string, by the name that
// its frames have. A module that a hot update has replaced gets none, since a frame may be of either version.
func evaluatedModules(scripts [][]byte) map[string]string {
	const lineEnd = `\n`
	links := map[string]string{}
	for _, rest := range scripts {
		for len(rest) > 0 {
			var link []byte
			_, rest, _ = bytes.Cut(rest, []byte(lineEnd+"//# sourceMappingURL="))
			link, rest, _ = bytes.Cut(rest, []byte(lineEnd))
			after, named := bytes.CutPrefix(rest, []byte("//# sourceURL="))
			if !named {
				continue
			}
			name, _, _ := bytes.Cut(after, []byte(lineEnd))
			if earlier, seen := links[string(name)]; seen && earlier != string(link) {
				link = nil
			}
			links[string(name)] = string(link)
		}
	}
	return links
}

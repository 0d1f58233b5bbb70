package locator

import (
	"fmt"
	"strings"
)

// Query is a script's locator: a chain of calls from the top document or from a ref, with Playwright's meanings.
type Query struct {
	Ref string `json:"ref"`
	// Used is set once the script has used the ref, and so may have renamed its element.
	Used  bool        `json:"-"`
	Steps []QueryStep `json:"steps"`
	// Names are those of its names that a snapshot may have made up.
	Names []QueryName `json:"names"`
	// At is a point within the element, from its top left.
	At []float64 `json:"at"`
}

// QueryStep is one call of a Query.
type QueryStep struct {
	// Words is the call as the script wrote it. Parts is what it means, as frontend/page/query.ts describes.
	Words string `json:"words"`
	Parts string `json:"parts"`
	// Frame enters the one frame that has been matched.
	Frame bool `json:"frame"`
}

// QueryName is a role with a name, or a label.
type QueryName struct {
	Role  string `json:"role"`
	Name  string `json:"name"`
	Label string `json:"label"`
	Exact bool   `json:"exact"`
}

// UpTo writes the first steps as the script has them.
func (q Query) UpTo(steps int) string {
	var calls []string
	if q.Ref != "" {
		calls = append(calls, fmt.Sprintf("ref(%q)", q.Ref))
	}
	for _, step := range q.Steps[:steps] {
		calls = append(calls, step.Words)
	}
	return strings.Join(calls, ".")
}

func (q Query) String() string { return q.UpTo(len(q.Steps)) }

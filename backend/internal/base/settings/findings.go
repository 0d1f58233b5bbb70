package settings

import (
	"fmt"
	"strings"

	"pillion/backend/internal/base/phrase"
)

// Findings are what is wrong in settings.json.
type Findings struct {
	// Mistakes keep the whole file from being used.
	Mistakes []Mistake `json:"mistakes"`
	// UnknownKeys are skipped. They may be misspelt, or belong to a later Pillion.
	UnknownKeys []UnknownKey `json:"unknownKeys"`
}

// Mistake is a syntax error or a refused value. Line is 0 when it concerns the whole file.
type Mistake struct {
	Line int `json:"line"`
	// Reason is for agents and commands, and Why for the viewer.
	Reason string          `json:"-"`
	Why    *phrase.Message `json:"why"`
}

// UnknownKey is a key that names no setting.
type UnknownKey struct {
	Line int    `json:"line"`
	Key  string `json:"key"`
}

func (u UnknownKey) String() string {
	return fmt.Sprintf("line %d: there is no setting named %q", u.Line, u.Key)
}

func joinMistakes(mistakes []Mistake) string {
	texts := make([]string, len(mistakes))
	for i, mistake := range mistakes {
		if texts[i] = mistake.Reason; mistake.Line > 0 {
			texts[i] = fmt.Sprintf("line %d: %s", mistake.Line, mistake.Reason)
		}
	}
	return strings.Join(texts, "; ")
}

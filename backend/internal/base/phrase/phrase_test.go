package phrase

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestArgumentsStayText(t *testing.T) {
	assert.EqualError(t, New("{name} has {count} parts.", "{count}", 3), "{count} has 3 parts.")
}

func TestARewordedErrorKeepsItsTextAndCause(t *testing.T) {
	cause := errors.New("disk full")
	err := fmt.Errorf("saving: %w", New("No room.").For(cause))
	require.ErrorIs(t, err, cause)
	assert.Equal(t, []string{"saving: disk full", "No room."}, []string{err.Error(), Of(err).Code})
	assert.Nil(t, Of(cause))
}

func TestAMessageWithinAnotherStaysTranslatableAndIsMasked(t *testing.T) {
	m := New("{path}: {cause}", "a secret", New("Line {line} has {text}.", 3, "a secret").For(errors.New("bad secret")))
	masked := m.Masked(strings.NewReplacer("secret", "***").Replace)
	assert.Equal(t, []string{"a secret: bad secret", "a ***: bad ***"}, []string{m.Error(), masked.Error()})
	assert.Equal(t, Clause{"Line {line} has {text}.", map[string]string{"line": "3", "text": "a ***"}}, masked.Clauses["cause"])
}

// Every error of these packages is for the person.
var personal = []string{"live", "input", "upkeep"}

func TestEveryMessageIsTranslated(t *testing.T) {
	dictionaries, err := filepath.Glob("../../../../frontend/src/text/*.ts")
	require.NoError(t, err)
	var translations []byte
	for _, path := range dictionaries {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		translations = append(translations, text...)
	}
	paths, err := filepath.Glob("../../*/*/*.go")
	require.NoError(t, err)
	inApp, err := filepath.Glob("../../../../app/*/*.go")
	require.NoError(t, err)
	paths = append(paths, inApp...)
	files, found := token.NewFileSet(), 0
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			call, isCall := node.(*ast.CallExpr)
			if !isCall {
				continue
			}
			switch at := files.Position(call.Pos()); types.ExprString(call.Fun) {
			case "errors.New", "fmt.Errorf":
				assert.NotContains(t, personal, file.Name.Name, "%s: use phrase.New, which the viewer can translate", at)
			case "phrase.New", "backend.Phrase":
				found++
				literal, err := types.Eval(files, nil, token.NoPos, types.ExprString(call.Args[0]))
				require.NoError(t, err, "%s: the code must be a literal", at)
				code := constant.StringVal(literal.Value)
				assert.Len(t, call.Args[1:], len(slots.FindAllString(code, -1)), "%s: give one argument for each slot", at)
				// Biome takes the quotes off a key of one word.
				hasKey := func(key string) bool { return bytes.Contains(translations, []byte("\n  "+key+":")) }
				assert.True(t, hasKey(strconv.Quote(code)) || hasKey(code) || hasKey("'"+code+"'"), "%s: add %q to frontend/src/text", at, code)
			}
		}
	}
	assert.Positive(t, found)
}

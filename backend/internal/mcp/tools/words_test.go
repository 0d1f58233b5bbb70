package tools

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func contentOf(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// choicesOf lists the values of an enum, without their aliases.
func choicesOf[T any](field, prefix string) (choices []string) {
	found, _ := reflect.TypeFor[T]().FieldByName(field)
	for choice := range strings.SplitSeq(found.Tag.Get("enum"), ",") {
		name, _, _ := strings.Cut(choice, "|")
		choices = append(choices, prefix+name)
	}
	return choices
}

// The viewer's phrases do not compile without a translation, so this covers the timeline and its export in Chinese too.
func TestTheTimelineHasWordsForEveryStepAndFailure(t *testing.T) {
	verbs := slices.Concat(actTool.schema.Properties["actions"].Items.Properties["op"].Enum, choicesOf[navigateArgs]("Action", ""))
	verbs = append(verbs, choicesOf[tabsArgs]("Action", "tab_")[1:]...) // A list has the tool's own verb.
	for _, tool := range Definitions() {
		verbs = append(verbs, strings.TrimPrefix(tool.Name, "browser_"))
	}
	var codes []string
	for _, found := range regexp.MustCompile(`(?:Code = |return )"([A-Z_]+)"`).FindAllStringSubmatch(contentOf(t, "../../base/fault/fault.go")+contentOf(t, "../../agent/timeline/reason.go"), -1) {
		codes = append(codes, found[1])
	}
	require.Contains(t, codes, "STALE_REF")
	for file, keys := range map[string][]string{"verbs.ts": verbs, "reasons.ts": codes} {
		words := contentOf(t, "../../../../frontend/src/text/"+file)
		for _, key := range keys {
			assert.True(t, strings.Contains(words, "\n  "+key+": "), "add %s to frontend/src/text/%s", key, file)
		}
	}
}

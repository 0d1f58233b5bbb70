package daemon

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func matchesIn(t *testing.T, path, expression string) [][]string {
	text, err := os.ReadFile("../../../../" + path)
	require.NoError(t, err)
	return regexp.MustCompile(expression).FindAllStringSubmatch(string(text), -1)
}

func TestTheLinterEnforcesTheOrderOfFoldersThatTheManualGives(t *testing.T) {
	var order, present []string
	for _, row := range matchesIn(t, "docs/architecture.md", "(?m)^\\| `(\\w+)` \\| `") {
		order = append(order, row[1])
	}
	folders, err := os.ReadDir("../..")
	require.NoError(t, err)
	for _, folder := range folders {
		present = append(present, folder.Name())
	}
	require.ElementsMatch(t, present, order)

	rules := matchesIn(t, ".golangci.yml", `internal/\{?([\w,]+)\}?/\*\*", "!\$test"\]\s+deny: .*internal/(\w+)/ `)
	require.Len(t, rules, len(order)-1)
	for i, rule := range rules {
		require.Equal(t, order[i:], slices.Insert(strings.Split(rule[1], ","), 0, rule[2]))
	}
}

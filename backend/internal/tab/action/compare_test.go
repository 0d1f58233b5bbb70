package action

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAMaskMayWriteAValueItsOwnWayButNotChangeIt(t *testing.T) {
	for _, c := range []struct {
		value, text string
		same        bool
	}{
		{"(555) 123-4567", "5551234567", true}, {"AB1 2CD", "ab12cd", true}, {"$1,200.50", "1200.5", true},
		{"+1 (555) 123-4567", "5551234567", true}, {"+1 (555) 123-4567", "+15551234567", true}, {"555.123.4567", "5551234567", true},
		{"01/02/1990", "01021990", true}, {"125.00", "125", true}, {"1.250,00 €", "1250", true}, {"5551234567", "(555) 123-4567", true},
		{"__/__", "", true}, {"0.00", "", true},
		{"15", "1.5", false}, {"5", "-5", false}, {"34", "3x4", false}, {"", "!!", false}, {"7", "", false},
		{"1.25", "125", false}, {"1,25", "125", false}, {"1.250", "1250", false}, {"$12.50", "1250", false},
		{"+1 (155) 512-3456", "15551234567", false}, {"+44 555", "+1 555", false}, {"ab", "a-b", false}, {"15", "1,5", false},
	} {
		require.Equal(t, c.same, compareText(field{Value: c.value}, c.text, true) != differs, "%q for %q", c.value, c.text)
	}
	require.Equal(t, masked, compareText(field{Value: "1.250", DecimalComma: true}, "1250", true))
}

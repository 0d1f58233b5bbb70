package snapshot

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestANameStandsOnlyForTheWordsThatItHas(t *testing.T) {
	assert.True(t, includes("Save draft", "DRAFT"))
	assert.True(t, includes("Inbox 12 new", "Inbox12"))
	assert.True(t, includes("Savedraft", "Save draft"))
	assert.False(t, includes("Save draft", "Saved"))
}

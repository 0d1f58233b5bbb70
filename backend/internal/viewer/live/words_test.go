package live

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"pillion/backend/internal/chrome/cdp"
	"pillion/backend/internal/tab/page"
)

func TestThePersonIsShownNoProtocolError(t *testing.T) {
	for _, err := range []error{
		&cdp.Error{Method: "Page.stopLoading", Message: "Not attached to an active page"},
		&page.ScriptError{Text: "TypeError: x is null"},
		cdp.ErrDetached, cdp.ErrDisconnected, page.ErrNodeGone,
	} {
		require.NotContains(t, forPerson(fmt.Errorf("stopping: %w", err)).Error(), err.Error())
	}
}

package step

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/tab/action"
	"pillion/backend/internal/tab/page"
)

func TestAFailureIsWordedByHowFarTheInputGot(t *testing.T) {
	lost := fault.Advised(fault.BrowserUnavailable, fault.CallAgain, "Lost.")
	for input, want := range map[action.Input]Failure{
		action.NotSent: {
			Code: fault.BrowserUnavailable, What: "Step 2 of 3: Lost. Nothing was sent.", Next: fault.CallAgain,
			Place: "Step 1 ran; no later one did.",
		},
		action.Unknown: {
			Code:    fault.OperationUncertain,
			What:    "Step 2 of 3: The click was interrupted, and may be partly or wholly done. Lost.",
			Caution: "It was not repeated; take a snapshot before you try again.",
			Place:   "Step 1 ran; step 2 went as said above, and no later one ran.",
		},
		action.Confirmed: {
			Code: fault.OperationUncertain, What: "Step 2 of 3: The click was done, and then: Lost.",
			Caution: "Do not repeat it before you have looked.", Place: "Steps 1 to 2 ran; no later one did.",
		},
	} {
		record := &Record{Op: "click", Kind: Acting, Number: 2, Of: 3, Input: input, Err: lost}
		assert.Equal(t, want, record.Failure())
		assert.Equal(t, input == action.Confirmed, record.Done())
	}
}

func TestARejectedValueIsNotDoneThoughItWasSent(t *testing.T) {
	record := &Record{Op: "set_value", Kind: Acting, Input: action.Sent, Err: fault.New(fault.ValueRejected, "No.")}
	assert.False(t, record.Done())
	assert.Equal(t, "VALUE_REJECTED: No.", record.Failure().String())
}

func TestAToastIsShownOnlyIfWholeTextsSpellIt(t *testing.T) {
	texts := []string{"menu", "saved", "", "order7", "undo"}
	assert.True(t, spells(texts, "savedorder7"))
	assert.False(t, spells(texts, "savedorder"))
	assert.False(t, spells(texts, "savedundo"))
}

func TestPlaceholderCoordinatesAreNoPoint(t *testing.T) {
	zero := new(0.0)
	byRef, err := ActionArgs{Op: action.Click, Described: Described{Ref: "e1"}, X: zero, Y: zero}.Parse()
	assert.NoError(t, err)
	assert.Nil(t, byRef.Target.Point)
	atCorner, _ := ActionArgs{Op: action.Click, X: zero, Y: zero}.Parse()
	assert.Equal(t, &page.Point{}, atCorner.Target.Point)
	_, err = ActionArgs{Op: action.Click, X: new(4.0)}.Parse()
	assert.ErrorContains(t, err, "x and y go together")
}

package api

import (
	"pillion/backend/internal/base/fault"
	"pillion/backend/internal/base/phrase"
	"pillion/backend/internal/viewer/live"
)

// Verdict is how a Check came out.
type Verdict string

// The verdicts. Warn marks a part that Pillion can do without.
const (
	OK   Verdict = "ok"
	Warn Verdict = "warn"
	Fail Verdict = "fail"
)

// Check is one line of `pillion doctor`.
type Check struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	Detail  string  `json:"detail"`
	Cure    string  `json:"cure,omitempty"`
	// Phrases are for the viewer.
	Phrases live.FindingPhrases `json:"phrases,omitzero"`
}

// NewCheck takes its texts as errors, which can read one way in a terminal and carry a phrase for the viewer.
// The cure may be nil.
func NewCheck(verdict Verdict, name, detail, cure error) Check {
	check := Check{
		Name: name.Error(), Verdict: verdict, Detail: fault.MessageOf(detail),
		Phrases: live.FindingPhrases{Name: phrase.Of(name), Detail: phrase.Of(detail), Cure: phrase.Of(cure)},
	}
	if cure != nil {
		check.Cure = fault.MessageOf(cure)
	}
	return check
}

// Outcome is the Check of something that was tried, which has failed if err is set.
func Outcome(name, detail, err, cure error) Check {
	if err != nil {
		return NewCheck(Fail, name, err, cure)
	}
	return NewCheck(OK, name, detail, nil)
}

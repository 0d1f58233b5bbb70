package api

import "pillion/backend/internal/base/fault"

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
}

// Judge makes a Check that has failed if err is set.
func Judge(name, detail string, err error, cure string) Check {
	if err != nil {
		return Check{Name: name, Verdict: Fail, Detail: fault.MessageOf(err), Cure: cure}
	}
	return Check{Name: name, Verdict: OK, Detail: detail}
}

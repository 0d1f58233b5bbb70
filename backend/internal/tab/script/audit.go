package script

import "context"

// Auditor is frontend/page/audit in one document: axe-core.
type Auditor struct{ world World }

// AuditorIn returns the auditor that runs in world.
func AuditorIn(world World) Auditor { return Auditor{world} }

// Audited is what the rules found in one document.
type Audited struct {
	Version string `json:"version"`
	// Passed counts the rules that some element met.
	Passed     int           `json:"passed"`
	Violations []RuleFinding `json:"violations"`
	// Undecided are the rules for which a person must look.
	Undecided   []RuleFinding `json:"undecided"`
	UnknownRule bool          `json:"unknownRule"`
}

// RuleFinding is one rule, with the first of the Count elements that it concerns.
type RuleFinding struct {
	ID     string `json:"id"`
	Impact string `json:"impact"`
	Help   string `json:"help"`
	Count  int    `json:"count"`
	Cases  []struct {
		Node  Node   `json:"node"`
		Cause string `json:"cause"`
	} `json:"cases"`
}

// Audit checks one rule, or with "" all, in the scope or else the whole document.
func (a Auditor) Audit(ctx context.Context, framed bool, rule string, scope ...Node) (Audited, error) {
	return ask[Audited](ctx, a.world, "audit", spread(scope, framed, rule)...)
}

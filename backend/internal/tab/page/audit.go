package page

import (
	"context"

	"pillion/backend/internal/tab/script"
)

// Auditor returns the document's accessibility checker, which starts on first use.
func (d *Document) Auditor() script.Auditor { return script.AuditorIn(auditWorld{d}) }

type auditWorld struct{ document *Document }

func (a auditWorld) Ask(ctx context.Context, result any, function string, args ...any) error {
	world, err := a.document.World(ctx, "audit")
	if err != nil {
		return err
	}
	return world.query(ctx, result, "ask", append([]any{function}, args...)...)
}

func (auditWorld) Tell(string) {}

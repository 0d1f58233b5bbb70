package timeline

import (
	"errors"

	"pillion/backend/internal/agent/control"
	"pillion/backend/internal/agent/step"
	"pillion/backend/internal/base/fault"
)

// reasonOf says why a step failed as a code, which the viewer puts into words, and a detail that needs no translation.
func reasonOf(record *step.Record) (reason, detail string) {
	err := record.Err
	if coded, ok := errors.AsType[*fault.Error](err); ok {
		detail = coded.Detail
	}
	switch {
	case errors.Is(err, control.ErrUnanswered):
		return "UNANSWERED", ""
	case errors.Is(err, control.ErrDeclined), errors.Is(err, control.ErrBarred):
		return "DECLINED", ""
	case fault.AdviceOf(err) == fault.AskForSignIn:
		return "NEEDS_SIGN_IN", ""
	case fault.AdviceOf(err) == fault.AskAboutCertificate:
		return "BAD_CERTIFICATE", detail
	}
	return string(record.Failure().Code), detail
}

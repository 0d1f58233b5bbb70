// Package fault defines the coded errors that agents and scripts see.
package fault

import (
	"errors"
)

// Code names a kind of failure. Codes are part of the public interface.
type Code string

// The codes, described in docs/agents.md.
const (
	InvalidRequest     Code = "INVALID_REQUEST"
	BlockedURL         Code = "BLOCKED_URL"
	NotAllowed         Code = "NOT_ALLOWED"
	NavigationFailed   Code = "NAVIGATION_FAILED"
	UserTookOver       Code = "USER_TOOK_OVER"
	UserHandedBack     Code = "USER_HANDED_BACK"
	DialogOpen         Code = "DIALOG_OPEN"
	Timeout            Code = "TIMEOUT"
	PageCrashed        Code = "PAGE_CRASHED"
	PageReloaded       Code = "PAGE_RELOADED"
	OperationUncertain Code = "OPERATION_UNCERTAIN"
	StaleRef           Code = "STALE_REF"
	RefChanged         Code = "REF_CHANGED"
	TargetNotFound     Code = "TARGET_NOT_FOUND"
	TargetAmbiguous    Code = "TARGET_AMBIGUOUS"
	TargetCovered      Code = "TARGET_COVERED"
	TargetDisabled     Code = "TARGET_DISABLED"
	ValueRejected      Code = "VALUE_REJECTED"
	ScriptError        Code = "SCRIPT_ERROR"
	TabOwned           Code = "TAB_OWNED"
	TabClosed          Code = "BROWSER_TAB_CLOSED"
	TabFenceChanged    Code = "BROWSER_TAB_FENCE_CHANGED"
	DocumentChanged    Code = "BROWSER_DOCUMENT_CHANGED"
	FlowStopped        Code = "FLOW_STOPPED"
	BrowserRequired    Code = "BROWSER_REQUIRED"
	BrowserUnavailable Code = "BROWSER_UNAVAILABLE"
)

// Error is a failure with a code. Its message says what happened, then what to do next, unless Next does.
type Error struct {
	Code    Code
	Message string
	Next    Advice
	// Detail is the part of the message that needs no translation, such as "HTTP 404", if the person should see one.
	Detail string
	cause  error
}

// New formats an Error as fmt.Errorf would, so %w keeps a cause.
func New(code Code, format string, args ...any) error {
	return Advised(code, NoAdvice, format, args...)
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

func (e *Error) Unwrap() error { return e.cause }

// CodeOf returns the code that err carries, or "" when it has none.
func CodeOf(err error) Code {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	return ""
}

// MessageOf returns err's text without its code, for showing to a person.
func MessageOf(err error) string {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Message
	}
	return err.Error()
}

// Invalid is New for a request that is wrong in itself.
func Invalid(format string, args ...any) error { return New(InvalidRequest, format, args...) }

// WithDetail gives an error that New or Advised has just made its Detail.
func WithDetail(detail string, err error) error {
	if coded, ok := errors.AsType[*Error](err); ok {
		coded.Detail = detail
	}
	return err
}

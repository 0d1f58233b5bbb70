package fault

import (
	"errors"
	"log/slog"
	"runtime/debug"
)

// ErrPanic is the cause of an error that Catch made from a panic.
var ErrPanic = errors.New("a fault in Pillion itself")

// Catch runs do and returns a panic as an error, so that one call or tab fails and not the process.
func Catch(do func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			slog.Error("recovered from a panic", "panic", value, "stack", string(debug.Stack()))
			err = New(BrowserUnavailable,
				"This was stopped by %w, which pillion.log describes. Other tabs are not affected.", ErrPanic)
		}
	}()
	return do()
}

// Panics is Catch for work that has no error of its own.
func Panics(work func()) bool {
	return Catch(func() error { work(); return nil }) != nil
}

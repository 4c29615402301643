// Package panics keeps a bug in a user's function from killing the process. An event that caused one
// would cause it again at every restart.
package panics

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Err is wrapped by each error that was a panic.
var Err = errors.New("panic")

// Catch calls f. It logs a panic with its stack, and returns it as an error.
func Catch(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", Err, cause)
			slog.Error("recovered from a panic", "cause", cause, "stack", string(debug.Stack()))
		}
	}()
	return f()
}

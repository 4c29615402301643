package eventstore

import (
	"errors"
	"fmt"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

var (
	// ErrUnavailable means that a store or a stream could not be reached. A command that fails with
	// it was not carried out.
	ErrUnavailable = storage.ErrUnavailable

	// ErrUnwritable comes with [ErrUnavailable] when a store has refused a write outright, as on a full
	// disk. A commit that fails with it has not happened and never will. Reads may still work.
	ErrUnwritable = storage.ErrUnwritable

	// ErrBusy means that a partition's queue is full. The command was not carried out.
	ErrBusy = storage.ErrBusy

	// ErrOutcomeUnknown means that a command may have been committed, or may yet be. Send it again
	// with the same id to find out.
	ErrOutcomeUnknown = storage.ErrOutcomeUnknown

	// ErrIDReused means that the entity has seen a different command with the same id.
	ErrIDReused = storage.ErrIDReused

	// ErrTooLarge means that a command's events, or a row, are above 15 MiB. Nothing was written.
	ErrTooLarge = storage.ErrTooLarge

	// ErrEpochMismatch means that a cursor comes from another log of the same name.
	ErrEpochMismatch = errors.New("the offsets come from another epoch: the log was wiped or replaced")

	// ErrOffsetAhead means that a cursor is past the end of the log.
	ErrOffsetAhead = errors.New("an offset is past the end of the log")

	// ErrHistoryDiverged means that the log has another event at a cursor's offset than the reader saw.
	ErrHistoryDiverged = errors.New("the log's history has diverged: it was restored, and has other events at these offsets")

	// ErrDamaged means that a store holds something other than what was written to it.
	ErrDamaged = storage.ErrDamaged
)

// LostHistory reports whether a reader has seen events that its log no longer has. What it derived from
// them is wrong, and trying again will not help.
func LostHistory(err error) bool {
	return errors.Is(err, ErrEpochMismatch) || errors.Is(err, ErrOffsetAhead) || errors.Is(err, ErrHistoryDiverged)
}

// A Rejection is a decision's "no". It is committed like any other answer, so a command that is
// sent again gets the same one.
type Rejection struct {
	Code   string `json:"code"`
	Detail string `json:"detail"`
}

// Reject returns a *Rejection.
func Reject(code, format string, args ...any) error {
	return &Rejection{Code: code, Detail: fmt.Sprintf(format, args...)}
}

// Refuse returns a decision that fails with err. A command that was answered before never gets that far,
// so a check that may pass and later fail, such as a token's, can't take an answer back.
func Refuse[S, A any](err error) Decision[S, A] {
	return func(S) (answer A, _ []Payload, _ error) { return answer, nil, err }
}

func (r *Rejection) Error() string { return r.Detail }

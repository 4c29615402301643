package problem

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"sync"
)

// The codes are part of the API: docs/api.md says when each is sent.
const (
	Invalid            = "invalid_request"
	Unauthorized       = "unauthorized"
	WrongPassword      = "wrong_password"
	Forbidden          = "forbidden"
	CrossOrigin        = "cross_origin"
	FriendTokenInvalid = "friend_token_invalid"
	FriendTokenExpired = "friend_token_expired"
	NotFound           = "not_found"
	MethodNotAllowed   = "method_not_allowed"
	UserExists         = "user_exists"
	ChirpExists        = "chirp_exists"
	OffsetAhead        = "offset_ahead"
	EpochMismatch      = "epoch_mismatch"
	HistoryDiverged    = "history_diverged"
	TooLarge           = "too_large"
	KeyReused          = "idempotency_key_reused"
	RateLimited        = "rate_limited"
	Internal           = "internal"
	Unavailable        = "unavailable"
	Overloaded         = "overloaded"
	OutcomeUnknown     = "outcome_unknown"
)

var statuses = map[string]int{
	Invalid:            http.StatusBadRequest,
	Unauthorized:       http.StatusUnauthorized,
	WrongPassword:      http.StatusUnauthorized,
	Forbidden:          http.StatusForbidden,
	CrossOrigin:        http.StatusForbidden,
	FriendTokenInvalid: http.StatusForbidden,
	FriendTokenExpired: http.StatusForbidden,
	NotFound:           http.StatusNotFound,
	MethodNotAllowed:   http.StatusMethodNotAllowed,
	UserExists:         http.StatusConflict,
	ChirpExists:        http.StatusConflict,
	OffsetAhead:        http.StatusConflict,
	EpochMismatch:      http.StatusConflict,
	HistoryDiverged:    http.StatusConflict,
	TooLarge:           http.StatusRequestEntityTooLarge,
	KeyReused:          http.StatusUnprocessableEntity,
	RateLimited:        http.StatusTooManyRequests,
	Internal:           http.StatusInternalServerError,
	Unavailable:        http.StatusServiceUnavailable,
	Overloaded:         http.StatusServiceUnavailable,
	OutcomeUnknown:     http.StatusServiceUnavailable,
}

var (
	declared  sync.Map // the statuses of services' own codes
	validCode = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
)

// Declare adds a code. Declaring it again with the same status changes nothing.
func Declare(code string, status int) error {
	if !validCode.MatchString(code) {
		return fmt.Errorf("a code is lower-case letters, digits and underscores, unlike %q", code)
	}
	if status < 400 || status > 599 {
		return fmt.Errorf("the status of %s must be from 400 to 599, not %d", code, status)
	}
	if known, _ := declared.LoadOrStore(code, cmp.Or(statuses[code], status)); known != status {
		return fmt.Errorf("the code %s already has the status %d", code, known)
	}
	return nil
}

// Declared returns the codes that this program has added, with their statuses.
func Declared() map[string]int {
	own := map[string]int{}
	for code, status := range declared.Range {
		if statuses[code.(string)] == 0 {
			own[code.(string)] = status.(int)
		}
	}
	return own
}

func (e *Error) status() int {
	if status, found := declared.Load(e.Code); found {
		return status.(int)
	}
	return cmp.Or(statuses[e.Code], e.DefaultStatus)
}

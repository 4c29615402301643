package problem

import "net/http"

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
	TooLarge:           http.StatusRequestEntityTooLarge,
	KeyReused:          http.StatusUnprocessableEntity,
	RateLimited:        http.StatusTooManyRequests,
	Internal:           http.StatusInternalServerError,
	Unavailable:        http.StatusServiceUnavailable,
	Overloaded:         http.StatusServiceUnavailable,
	OutcomeUnknown:     http.StatusServiceUnavailable,
}

package eventstore

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
)

// A refusal is how a server says that it won't open a stream: as a problem of RFC 9457, with a code.
type refusal struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Code   string `json:"code"`
	Detail string `json:"detail"`
}

// cursorErrors are those that a reader gets back as themselves, by their codes.
var cursorErrors = map[string]error{"epoch_mismatch": ErrEpochMismatch, "offset_ahead": ErrOffsetAhead, "history_diverged": ErrHistoryDiverged}

type badQuery string

func (b badQuery) Error() string { return string(b) }

func refuse(w http.ResponseWriter, log string, err error) {
	r := refusal{Status: http.StatusInternalServerError, Code: "internal", Detail: "the request failed; the server's log has the cause"}
	for code, cursorErr := range cursorErrors {
		if errors.Is(err, cursorErr) {
			r = refusal{Status: http.StatusConflict, Code: code, Detail: err.Error()}
		}
	}
	switch {
	case errors.As(err, new(badQuery)):
		r = refusal{Status: http.StatusBadRequest, Code: "invalid_request", Detail: err.Error()}
	case errors.Is(err, ErrUnavailable):
		r = refusal{Status: http.StatusServiceUnavailable, Code: "unavailable", Detail: "log " + log + " can't be read just now"}
		w.Header().Set("Retry-After", "1")
	case r.Status == http.StatusInternalServerError:
		slog.Error("could not open a stream", "log", log, "error", err)
	}
	r.Title = http.StatusText(r.Status)
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(r.Status)
	_ = json.NewEncoder(w).Encode(r) // If the client has gone there is nobody to tell.
}

// refusal tells an outage, which passes, from a refusal that would come again.
func (r *Remote) refusal(res *http.Response, err error) error {
	if res == nil {
		return r.unavailable(err)
	}
	why := refusal{Detail: "the server answered " + res.Status}
	_ = json.NewDecoder(io.LimitReader(res.Body, 64<<10)).Decode(&why) // A proxy's refusal may be any text.
	switch {
	case cursorErrors[why.Code] != nil:
		return fmt.Errorf("log %s: %w", r.Log, cursorErrors[why.Code])
	case res.StatusCode >= http.StatusInternalServerError,
		res.StatusCode == http.StatusConflict && why.Code == "": // The connection broke before the reason came.
		return r.unavailable(errors.New(why.Detail))
	}
	return fmt.Errorf("log %s: %s", r.Log, why.Detail)
}

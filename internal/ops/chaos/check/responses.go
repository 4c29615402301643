package check

import (
	"net/http"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// Responses checks each try by itself, and against the other tries of its operation.
func Responses(h *history.History) Result {
	r := Result{Name: "answers", Claim: "a repeat gets the first response, a read by offset shows its write, and no request gets an error that it should not", Unit: "requests"}
	for _, op := range h.Ops {
		r.Checked += len(op.Tries)
		for _, try := range op.Tries {
			if !expected(op.Kind, try.Status) {
				r.Fail(op, "it got %d %s", try.Status, try.Error)
			}
		}
	}
	for _, branch := range h.Branches() {
		for _, op := range branch.Ops {
			compareTries(&r, op)
		}
	}
	return r
}

func compareTries(r *Result, op *history.Op) {
	first := op.Result()
	for _, try := range op.Tries {
		switch {
		case try.Response.Missing:
			r.Fail(op, "the response was not called stale, and lacks the chirp")
		case try.Outcome.Definite() && (try.Status != first.Status || try.Offset != first.Offset || try.Digest != first.Digest):
			r.Fail(op, "it got %d at %q, and its repeat at %.2f s got another response: %d at %q", first.Status, first.Offset, try.Start.Seconds(), try.Status, try.Offset)
		}
	}
}

// expected goes by what the run's users do: they break no rule, but they race for ids and delete twice.
func expected(kind history.Kind, status int) bool {
	switch status {
	case 0, http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return true
	case http.StatusConflict:
		return kind == history.SignUp
	case http.StatusNotFound:
		return kind == history.Delete || kind == history.ReadUser
	}
	return status/100 == 2
}

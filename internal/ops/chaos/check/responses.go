package check

import (
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/ops/chaos/schedule"
)

// Responses checks each try by itself, and against the other tries of its operation.
func Responses(h *history.History) Result {
	r := Result{Name: "answers", Claim: "a repeat gets the first response, a read by offset shows its write, and no request gets an error that it should not", Unit: "requests"}
	excuses := excusesOf(h)
	for _, op := range h.Ops {
		r.Checked += len(op.Tries)
		for _, try := range op.Tries {
			if !excuses.expected(op, try) {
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

// excuses are what a run has done that makes a refusal right.
type excuses struct {
	foes      map[pair]bool
	removed   map[string]bool // chirps that someone asked to delete or cancel
	lost      map[string]bool // chirps and accounts that a restore may have lost
	suspended map[string]bool // accounts, at some time
	morning   time.Duration   // when the first night was over, if there was one
}

func excusesOf(h *history.History) excuses {
	x := excuses{foesOf(h), map[string]bool{}, map[string]bool{}, map[string]bool{}, math.MaxInt64}
	for _, f := range h.Faults {
		if f.Class == schedule.Night {
			x.morning = min(x.morning, f.End)
		}
	}
	for _, op := range h.Ops {
		switch {
		case op.Kind == history.Delete, op.Kind == history.Cancel:
			x.removed[op.Target] = true
		case op.Kind == history.Suspend:
			x.suspended[op.User] = true
		case op.Kind == history.Post && h.MayHaveLost(op):
			x.lost[op.Chirp()] = true
		case op.Kind == history.SignUp && h.MayHaveLost(op):
			x.lost[op.User] = true
		}
	}
	return x
}

// expected goes by what the run's users do: they race for ids, delete twice, and use sessions that they have ended.
func (x excuses) expected(op *history.Op, try history.Try) bool {
	is := func(kinds ...history.Kind) bool { return slices.Contains(kinds, op.Kind) }
	if try.End >= x.morning && (strings.HasPrefix(try.Error, "friend_token_expired:") || is(history.Schedule) && strings.HasSuffix(try.Error, "a day in the past")) {
		return true
	}
	switch try.Status {
	case 0, http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return true
	case http.StatusBadRequest: // A link is used up by a try whose response was lost, or replaced by a late request for one.
		return is(history.ResetPassword) && strings.HasPrefix(try.Error, "invalid_reset_code:")
	case http.StatusConflict:
		return is(history.SignUp, history.Cancel)
	case http.StatusNotFound:
		return is(history.Delete, history.ReadUser, history.ReadPicture) || is(history.Repost) && x.removed[op.Target] ||
			is(history.Post, history.Repost, history.Follow) && (x.lost[op.Target] || x.lost[op.User])
	case http.StatusUnauthorized:
		return x.lost[op.User] || op.Kind == history.UseSession || op.Kind == history.Reactivate || endsSession(op) && !endsUnseen(op) ||
			op.Kind == history.SignIn && op.Target != op.User // A change of password may arrive late, and race it.
	case http.StatusForbidden:
		other, _, _ := strings.Cut(op.Target, "/")
		return strings.HasPrefix(try.Error, "blocked:") && is(history.Follow, history.Like, history.Post, history.Repost) && x.foes[pairOf(op.User, other)] ||
			strings.HasPrefix(try.Error, "account_suspended:") && x.suspended[op.User] ||
			strings.HasPrefix(try.Error, "ticket_expired:") && op.Picture != ""
	case http.StatusGone: // Even a first try may be a repeat, since a gateway passes it to a second instance if the first hangs.
		return op.Kind.Service() == "chirp" && x.removed[op.Chirp()] || is(history.Upload, history.DeleteAccount)
	}
	return try.Status/100 == 2
}

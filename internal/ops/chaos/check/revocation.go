package check

import (
	"net/http"
	"slices"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// window is how long an ended token may work at one process after another has refused it. While a gateway is
// recycled it has two.
const window = 2 * time.Second

func endsSession(op *history.Op) bool {
	return slices.Contains([]history.Kind{history.SignOut, history.EndOthers, history.ChangePassword, history.DeleteAccount}, op.Kind) || endsUnseen(op)
}

// endsUnseen reports whether an operation ends a session without showing its token. It may miss one whose sign-in a
// restore has lost. Only the clock then says which serials to end, and clocks differ. The restore may also have
// brought back a suspension, and suspending the account again does nothing.
func endsUnseen(op *history.Op) bool {
	return op.Kind == history.Suspend || op.Kind == history.ResetPassword
}

// Revocation checks that an ended session stays ended. A gateway that is cut off may hear of it late, and a restore
// may lose it before any has. But nothing makes a gateway forget it, not even that restore.
func Revocation(h *history.History) Result {
	r := Result{Name: "revocation", Claim: "a token that a gateway has refused never works there again, and in the end no ended token works anywhere", Unit: "sessions"}
	type place struct {
		session string
		gateway int
	}
	ended, refused := map[string]*history.Op{}, map[place]time.Duration{}
	unlisted := map[string]bool{} // by session
	for _, op := range h.Ops {
		if op.Kind == history.SignIn {
			unlisted[op.Target] = h.MayHaveLost(op)
		}
		if endsSession(op) {
			if r.Checked++; op.Result().Outcome == history.Done && !h.MayHaveLost(op) && (!endsUnseen(op) || !unlisted[op.Target]) {
				ended[op.Target] = op
			}
		}
		if op.Kind != history.UseSession {
			continue
		}
		for _, try := range op.Tries {
			at := place{op.Target, try.Gateway}
			switch since, known := refused[at]; {
			case try.Status == http.StatusUnauthorized && (!known || try.End < since):
				refused[at] = try.End
			case try.Outcome != history.Done:
			case known && try.Start > since+window:
				r.Fail(op, "gateway %d took the token, which it had refused at %.2f s", try.Gateway, since.Seconds())
			case op.Last && ended[op.Target] != nil:
				r.Fail(ended[op.Target], "gateway %d still takes the token at the end", try.Gateway)
			}
		}
	}
	return r
}

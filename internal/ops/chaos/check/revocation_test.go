package check

import (
	"testing"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// got is a try that takes from one second to the next.
func got(second, status int) history.Try {
	try := failed(second, map[int]history.Outcome{200: history.Done, 404: history.Rejected, 409: history.Rejected, 410: history.Unknown}[status])
	if try.Status = status; try.Outcome == "" {
		try.Outcome = history.Refused
	}
	return try
}

func TestRevocation(t *testing.T) {
	signOut := func(s *scene, second int) { s.op(history.SignOut, "wren", "one", got(second, 200)) }
	use := func(s *scene, second, gateway, status int) *history.Op {
		op := s.op(history.UseSession, "wren", "one", got(second, status))
		op.Tries[0].Gateway = gateway
		return op
	}
	lose := func(s *scene) { s.restore(friendLog, 20, s.export(friendLog, 10)) }
	suspend := func(s *scene, signedInAt int) {
		s.op(history.SignIn, "wren", "one", got(signedInAt, 200))
		lose(s)
		s.op(history.Suspend, "wren", "one", got(25, 200))
	}
	cases{
		"one gateway hears late": {func(s *scene) { signOut(s, 1); use(s, 2, 1, 401); use(s, 9, 2, 200); use(s, 30, 2, 401).Last = true }, ""},
		"forgotten":              {func(s *scene) { signOut(s, 1); use(s, 2, 1, 401); use(s, 9, 1, 200) }, "gateway 1 took the token, which it had refused at 3.00 s"},
		"never heard of":         {func(s *scene) { signOut(s, 1); lose(s); use(s, 30, 2, 200).Last = true }, "gateway 2 still takes the token"},
		"lost before any heard":  {func(s *scene) { signOut(s, 11); lose(s); use(s, 30, 2, 200).Last = true }, ""},
		"suspended in vain":      {func(s *scene) { suspend(s, 1); use(s, 30, 2, 200).Last = true }, "still takes the token"},
		"its sign-in was lost":   {func(s *scene) { suspend(s, 11); use(s, 30, 2, 200).Last = true }, ""},
		"lost, and forgotten":    {func(s *scene) { signOut(s, 11); use(s, 12, 2, 401); lose(s); use(s, 30, 2, 200) }, "which it had refused"},
	}.run(t, func(s *scene) Result { return Revocation(&s.History) })
}

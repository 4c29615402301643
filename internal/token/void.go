package token

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/chirper/chirper/internal/problem"
)

var (
	errSignedOut = problem.New(problem.Unauthorized, "sign in first")
	errNotValid  = problem.New(problem.Unauthorized, "the sign-in token is not valid or has expired: sign in again")
)

// Ended is the problem of a session that has ended, for a reason such as "signed_out".
func Ended(reason string) *problem.Error {
	err := problem.New(problem.Unauthorized, "this session has ended (%.30s): sign in again", strings.ReplaceAll(reason, "_", " "))
	err.Reason = fmt.Sprintf("%.30s", reason)
	return err
}

const voidedPrefix = "ended~"

// Void spoils a request's session token, so that no program accepts it. Only the service knows whether a
// route needs a sign-in. If so it responds with a 401, and otherwise as it would to any visitor.
func Void(r *http.Request, reason string) {
	replaceSessionToken(r, voidedPrefix+reason+"~"+SessionToken(r))
}

func cutVoided(signed string) (reason, original string, voided bool) {
	rest, voided := strings.CutPrefix(signed, voidedPrefix)
	reason, original, _ = strings.Cut(rest, "~")
	return reason, original, voided
}

// Voided returns the session of a request whose token has ended. It is no proof of who is asking.
func (k *Keys) Voided(r *http.Request) (session Session, found bool) {
	_, original, voided := cutVoided(SessionToken(r))
	if !voided {
		return Session{}, false
	}
	session, err := k.CheckSession(original)
	return session, err == nil
}

package kit

import (
	"net/http"

	"github.com/chirper/chirper/internal/token"
)

// A Session is one sign-in, as its token tells of it. Only the service that signs users in needs more of
// it than [Env.User].
//
//	User string     the user's id
//	Serial int64    tells a user's sessions apart and orders them: when it began, in Unix milliseconds
//	Account int64   tells apart the accounts that have had this id
//
// Its methods are Began, Expires, and Belongs(account).
type Session = token.Session

// Session returns the session of the user who is signed in, or fails as [Env.User] does.
func (e *Env) Session(r *http.Request) (Session, error) { return e.Keys.SignedIn(r) }

// EndedSession returns the session of a request whose token the gateway found to have ended. It is no proof
// of who is asking, and serves to recognise a repeat of the request that ended it.
func (e *Env) EndedSession(r *http.Request) (session Session, found bool) { return e.Keys.Voided(r) }

// IssueSession returns a session's token, and sets it as a cookie too.
func (e *Env) IssueSession(w http.ResponseWriter, r *http.Request, session Session) Token {
	signed := e.Keys.Issue(session)
	token.SetCookie(w, r, signed)
	return signed
}

// SessionEnded returns the [Unauthorized] of a session that has ended, for a reason such as "signed_out".
func SessionEnded(reason string) error { return token.Ended(reason) }

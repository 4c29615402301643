package friend

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
)

var (
	wrongPassword    = kit.NewProblem("wrong_password", http.StatusUnauthorized)
	errWrongPassword = wrongPassword.Errorf("the user id or the password is wrong")
)

// signIn ignores the Idempotency-Key, since a client that always sends the same would always get the same
// session, even after it has ended. A retry costs no more than a session that nobody holds.
func (s *service) signIn(w http.ResponseWriter, r *http.Request) error {
	body, err := kit.Decode[struct {
		UserID, Password string
		Reactivate       bool
	}](w, r)
	if err != nil {
		return err
	}
	id, err := text.UserID(body.UserID)
	if err != nil {
		return err
	}
	c, err := s.credentialsOf(r.Context(), id)
	if err != nil {
		return err
	}
	if err := s.verify(r, id, body.Password, c.PasswordHash); err != nil {
		return err
	}
	return s.signInWith(w, r, id, signIn(c.PasswordHash, arrive(r, body.Reactivate)))
}

// signInWith responds with the session that a decision gives, and stores no answer for a repeat.
func (s *service) signInWith(w http.ResponseWriter, r *http.Request, id string, decide eventstore.Decision[user, kit.Session]) error {
	result, err := eventstore.Execute(r.Context(), s.users, eventstore.Command{Key: id}, decide)
	if err != nil {
		return err
	}
	w.Header().Set("Chirper-Offset", kit.Offset(result.Log, result.Partition, result.Offset))
	return s.issue(w, r, result.Answer)
}

func arrive(r *http.Request, reactivate bool) arrival {
	return arrival{session: sessionStarted{UserAgent: userAgent(r)}, reactivate: reactivate, now: kit.Now()}
}

func userAgent(r *http.Request) string {
	return fmt.Sprintf("%.250s", strings.ToValidUTF8(r.UserAgent(), "\ufffd"))
}

func (s *service) issue(w http.ResponseWriter, r *http.Request, session kit.Session) error {
	signed := s.env.IssueSession(w, r, session)
	return kit.JSON(w, http.StatusOK, map[string]any{"userId": session.User, "token": signed.Token, "expiresAt": signed.ExpiresAt})
}

func (s *service) credentialsOf(ctx context.Context, id string) (credentials, error) {
	return eventstore.Read(ctx, s.users, id, user.copyOfCredentials)
}

func (s *service) checkPassword(r *http.Request, id, typed string) error {
	c, err := s.credentialsOf(r.Context(), id)
	if err != nil {
		return err
	}
	return s.verify(r, id, typed, c.PasswordHash)
}

// verify counts a wrong password as a failed sign-in. It is quick for an unknown user, which gives nothing
// away, as profiles are public.
//
// Guesses that arrive together all find the limit unspent. So it is checked again before each is hashed,
// and once more before the guesser learns the result.
func (s *service) verify(r *http.Request, id, typed, hash string) (err error) {
	guesser := id + " " + kit.ClientAddress(r) // By address too, so that one guesser can't lock a user out everywhere.
	allowed := func() error { return s.failures.Check(guesser) }
	if err := allowed(); err != nil {
		return err
	}
	right := false
	if password, impossible := text.Password(typed); impossible == nil {
		right, err = s.hasher.matches(r.Context(), id, password, hash, allowed)
	}
	switch {
	case err != nil:
		return err
	case right:
		return allowed()
	}
	return cmp.Or(s.failures.Take(guesser), errWrongPassword)
}

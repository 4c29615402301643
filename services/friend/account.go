package friend

import (
	"cmp"
	"context"
	"net/http"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
)

const maxFriendsAtSignUp = 100

var wrongPassword = kit.NewProblem("wrong_password", http.StatusUnauthorized)

type account struct {
	UserID, Name, Password string
	Friends                []string
}

func (s *service) signUp(w http.ResponseWriter, r *http.Request) error {
	body, err := kit.Decode[account](w, r)
	if err != nil {
		return err
	}
	p, err := s.newProfile(r.Context(), body)
	if err != nil {
		return err
	}
	hash, err := s.newHash(r, p.UserID, body.Password)
	if err != nil {
		return err
	}
	write := kit.Write{Actor: p.UserID, Entity: p.UserID, Request: []any{"sign up", p}}
	result, err := kit.Execute(w, r, s.users, write, signUp(p, hash))
	if err != nil {
		return err
	}
	if err := s.checkRepeat(r, p.UserID, body.Password, hash); err != nil {
		return err
	}
	return kit.JSON(w, http.StatusCreated, userResponse{profile: result.Answer})
}

// checkRepeat refuses a sign-up that has an earlier one's Idempotency-Key and another password. The
// password can't be in the write's Request, whose hash is quick to guess at. So it is checked as at sign-in.
func (s *service) checkRepeat(r *http.Request, id, typed, newHash string) error {
	hash, err := eventstore.Read(r.Context(), s.users, id, func(u user) string { return u.PasswordHash })
	if err != nil {
		return eventstore.ErrOutcomeUnknown // Any other 503 would say that there is no account.
	}
	if hash == newHash { // Each has its own salt, so this request made the account.
		return nil
	}
	if err = s.checkPassword(r, id, typed); wrongPassword.Is(err) {
		return eventstore.ErrIDReused
	} else if err != nil && !kit.RateLimited.Is(err) {
		return eventstore.ErrOutcomeUnknown
	}
	return err
}

func (s *service) newProfile(ctx context.Context, typed account) (p profile, err error) {
	if p.UserID, err = text.UserID(typed.UserID); err != nil {
		return p, err
	}
	if p.Name, err = text.Name(typed.Name); err != nil {
		return p, err
	}
	if p.Friends, err = text.UserIDs(typed.Friends, maxFriendsAtSignUp); err != nil {
		return p, err
	}
	var friends errgroup.Group
	for _, friend := range p.Friends {
		if friend == p.UserID {
			return p, errFollowSelf
		}
		friends.Go(func() error { _, err := s.lookUp(ctx, friend); return err })
	}
	return p, friends.Wait()
}

// newHash returns no hash for an account that nobody can sign in to: a service's own, or one that a
// gateway that runs with --classic vouches for.
func (s *service) newHash(r *http.Request, id, typed string) (string, error) {
	if text.IsServiceID(id) {
		if caller, _ := s.env.User(r); caller != id {
			return "", kit.Invalid.Errorf("%s is not a user id that a person can have: only a service's starts with ~", id)
		}
		return "", nil
	}
	if typed == "" && s.env.CheckMember(r) == nil {
		return "", nil
	}
	password, err := text.NewPassword(typed)
	if err != nil {
		return "", err
	}
	return s.hasher.hash(r.Context(), id, password)
}

func (s *service) signIn(w http.ResponseWriter, r *http.Request) error {
	body, err := kit.Decode[account](w, r)
	if err != nil {
		return err
	}
	id, err := text.UserID(body.UserID)
	if err != nil {
		return err
	}
	if err := s.checkPassword(r, id, body.Password); err != nil {
		return err
	}
	session := s.env.SignIn(w, r, id)
	return kit.JSON(w, http.StatusOK, map[string]any{"userId": id, "token": session.Token, "expiresAt": session.ExpiresAt})
}

// checkPassword is quick for an unknown user. That gives nothing away, as profiles are public.
//
// Guesses that arrive together all find the limit unspent. So it is checked again before each is hashed,
// and once more before the guesser learns the result.
func (s *service) checkPassword(r *http.Request, id, typed string) error {
	guesser := id + " " + kit.ClientAddress(r) // By address too, so that one guesser can't lock a user out everywhere.
	allowed := func() error { return s.failures.Check(guesser) }
	if err := allowed(); err != nil {
		return err
	}
	hash, err := eventstore.Read(r.Context(), s.users, id, func(u user) string { return u.PasswordHash })
	right := false
	if password, impossible := text.Password(typed); err == nil && impossible == nil {
		right, err = s.hasher.matches(r.Context(), id, password, hash, allowed)
	}
	switch {
	case err != nil:
		return err
	case right:
		return allowed()
	}
	return cmp.Or(s.failures.Take(guesser), wrongPassword.Errorf("the user id or the password is wrong"))
}

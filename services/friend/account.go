package friend

import (
	"context"
	"net/http"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
)

const maxFriendsAtSignUp = 100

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
	result, err := kit.Execute(w, r, s.users, write, signUp(p, hash, kit.Now()))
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
	return s.checkRepeatedPassword(r, id, typed, hash)
}

// checkRepeatedPassword checks that a repeat of a request has the password that the first one set.
func (s *service) checkRepeatedPassword(r *http.Request, id, typed, hash string) error {
	err := s.verify(r, id, typed, hash)
	if wrongPassword.Is(err) {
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
	return s.hashNew(r, id, typed)
}

func (s *service) hashNew(r *http.Request, id, typed string) (string, error) {
	password, err := text.NewPassword(typed)
	if err != nil {
		return "", err
	}
	return s.hasher.hash(r.Context(), id, password)
}

package friend

import (
	"context"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/text"
	"github.com/chirper/chirper/internal/token"
)

const maxFriendsAtSignUp = 100

type account struct {
	UserID, Name, Password string
	Friends                []string
}

func (s *service) signUp(w http.ResponseWriter, r *http.Request) error {
	body, err := rest.Decode[account](w, r)
	if err != nil {
		return err
	}
	p, err := s.newProfile(r.Context(), body)
	if err != nil {
		return err
	}
	hash, err := s.newHash(r, body.Password)
	if err != nil {
		return err
	}
	write := rest.Write{Actor: p.UserID, Entity: p.UserID, Request: []any{"sign up", p}}
	result, err := rest.Execute(w, r, s.users, write, signUp(p, hash))
	if err != nil {
		return err
	}
	return rest.JSON(w, http.StatusCreated, userAnswer{profile: result.Answer})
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

// newHash lets a gateway that runs with --classic vouch for a sign-up that has no password.
func (s *service) newHash(r *http.Request, typed string) (string, error) {
	if typed == "" && s.keys.CheckScope(r, token.Member) == nil {
		return "", nil
	}
	password, err := text.Password(typed)
	if err != nil {
		return "", err
	}
	return s.hasher.hash(r.Context(), password)
}

func (s *service) signIn(w http.ResponseWriter, r *http.Request) error {
	body, err := rest.Decode[account](w, r)
	if err != nil {
		return err
	}
	id, err := text.UserID(body.UserID)
	if err != nil {
		return err
	}
	// By address too, so that one guesser can't lock a user out everywhere.
	guesser := id + " " + r.Header.Get("X-Forwarded-For")
	if err := s.failures.Check(guesser); err != nil {
		return err
	}
	right, err := s.isPassword(r.Context(), id, body.Password)
	if err != nil {
		return err
	}
	if !right {
		s.failures.Charge(guesser)
		return problem.New(problem.WrongPassword, "the user id or the password is wrong")
	}
	session := s.keys.Session(id, time.Now())
	token.SetCookie(w, r, session)
	return rest.JSON(w, http.StatusOK, map[string]any{"userId": id, "token": session.Token, "expiresAt": session.ExpiresAt})
}

// isPassword is quick for an unknown user. That gives nothing away, as profiles are public.
func (s *service) isPassword(ctx context.Context, id, typed string) (bool, error) {
	password, impossible := text.Password(typed)
	hash, err := eventstore.Read(ctx, s.users, id, func(u user) string { return u.PasswordHash })
	if err != nil || impossible != nil {
		return false, err
	}
	return s.hasher.matches(ctx, password, hash)
}

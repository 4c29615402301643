package friend

import (
	"net/http"
	"time"

	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/rest"
	"github.com/chirper/chirper/internal/text"
	"github.com/chirper/chirper/internal/token"
)

var errFollowSelf = problem.New(problem.Invalid, "you can't follow yourself")

type friendToken struct {
	FriendID string `json:"friendId"`
	token.Token
}

func (s *service) follow(w http.ResponseWriter, r *http.Request) error {
	id, friend, err := s.pair(w, r)
	if err != nil {
		return err
	}
	exists, err := s.exists(r.Context(), friend)
	if err != nil {
		return err
	}
	write := rest.Write{Actor: id, Entity: id, Request: []any{"follow", friend}}
	result, err := rest.Execute(w, r, s.users, write, follow(id, friend, exists))
	if err != nil {
		return err
	}
	// As of the decision, or repeating an old follow would renew the token after an unfollow.
	return rest.JSON(w, http.StatusOK, friendToken{friend, s.keys.Friend(id, friend, result.Time)})
}

func (s *service) unfollow(w http.ResponseWriter, r *http.Request) error {
	id, friend, err := s.pair(w, r)
	if err != nil {
		return err
	}
	write := rest.Write{Actor: id, Entity: id, Request: []any{"unfollow", friend}}
	if _, err := rest.Execute(w, r, s.users, write, unfollow(id, friend)); err != nil {
		return err
	}
	return rest.NoContent(w)
}

// pair returns who is acting, and on whom. Lagom's clients post the friend's id in the body.
func (s *service) pair(w http.ResponseWriter, r *http.Request) (id, friend string, err error) {
	if id, err = rest.Self(r, s.keys, "id"); err != nil {
		return "", "", err
	}
	if r.Method != http.MethodPost {
		friend, err = rest.UserID(r, "friendId")
	} else if body, bad := rest.Decode[struct{ FriendID string }](w, r); bad != nil {
		err = bad
	} else {
		friend, err = text.UserID(body.FriendID)
	}
	if friend == id {
		err = errFollowSelf
	}
	return id, friend, err
}

func (s *service) friendTokens(w http.ResponseWriter, r *http.Request) error {
	id, err := rest.Self(r, s.keys, "id")
	if err != nil {
		return err
	}
	p, err := s.lookUp(r.Context(), id)
	if err != nil {
		return err
	}
	tokens := []friendToken{}
	for _, friend := range p.Friends {
		tokens = append(tokens, friendToken{friend, s.keys.Friend(id, friend, time.Now())})
	}
	return rest.JSON(w, http.StatusOK, tokens)
}

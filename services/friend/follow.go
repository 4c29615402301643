package friend

import (
	"net/http"
	"slices"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
)

var errFollowSelf = kit.Invalid.Errorf("you can't follow yourself")

type friendToken struct {
	FriendID string `json:"friendId"`
	kit.Token
}

func (s *service) follow(w http.ResponseWriter, r *http.Request) error {
	id, friend, err := s.pair(w, r)
	if err != nil {
		return err
	}
	type view struct{ exists, blocks bool }
	other, err := eventstore.Read(r.Context(), s.users, friend, func(u user) view {
		return view{u.isShown(), slices.Contains(u.Blocks, id)}
	})
	if err != nil {
		return err
	}
	write := kit.Write{Actor: id, Entity: id, Request: []any{"follow", friend}}
	result, err := kit.Execute(w, r, s.users, write, unlessBlocked(friend, other.blocks, follow(id, friend, other.exists)))
	if err != nil {
		return err
	}
	// As of the decision, or repeating an old follow would renew the token after an unfollow.
	return kit.JSON(w, http.StatusOK, friendToken{friend, s.env.FriendToken(id, friend, result.Time)})
}

func (s *service) unfollow(w http.ResponseWriter, r *http.Request) error {
	id, friend, err := s.pair(w, r)
	if err != nil {
		return err
	}
	write := kit.Write{Actor: id, Entity: id, Request: []any{"unfollow", friend}}
	if _, err := kit.Execute(w, r, s.users, write, unfollow(id, friend)); err != nil {
		return err
	}
	return kit.NoContent(w)
}

// pair returns who is acting, and on whom. Lagom's clients post the friend's id in the body.
func (s *service) pair(w http.ResponseWriter, r *http.Request) (id, friend string, err error) {
	if id, err = s.env.Self(r, "id"); err != nil {
		return "", "", err
	}
	if r.Method != http.MethodPost {
		friend, err = kit.UserID(r, "friendId")
	} else if body, bad := kit.Decode[struct{ FriendID string }](w, r); bad != nil {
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
	id, err := s.env.Self(r, "id")
	if err != nil {
		return err
	}
	p, err := s.lookUp(r.Context(), id)
	if err != nil {
		return err
	}
	if p.Friends, err = s.shown(r.Context(), p.Friends); err != nil {
		return err
	}
	tokens := []friendToken{}
	for _, friend := range p.Friends {
		tokens = append(tokens, friendToken{friend, s.env.FriendToken(id, friend, kit.Now())})
	}
	return kit.JSON(w, http.StatusOK, tokens)
}

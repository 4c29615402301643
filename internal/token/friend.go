package token

import (
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/chirper/chirper/internal/problem"
)

// friendLife is also how long someone can go on liking after an unfollow.
const friendLife = time.Hour

// Friend returns proof that userID follows friendID. The client carries it to the like service,
// which therefore never asks the friend service.
func (k *Keys) Friend(userID, friendID string, issued time.Time) Token {
	return k.friend.sign(userID+">"+friendID, issued.Add(friendLife))
}

// CheckFriend fails unless signed proves that userID follows friendID.
func (k *Keys) CheckFriend(signed, userID, friendID string) error {
	subject, err := k.friend.check(signed)
	switch {
	case errors.Is(err, jwt.ErrTokenExpired):
		return problem.New(problem.FriendTokenExpired, "the friend token has expired: fetch a new one")
	case err != nil || subject != userID+">"+friendID:
		return problem.New(problem.FriendTokenInvalid, "only followers may like a chirp: send the Friend-Token that following %s gave you", friendID)
	}
	return nil
}

package token

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/problem"
)

// friendLife is also how long someone can go on liking after an unfollow.
const friendLife = time.Hour

// FriendHeader carries a friend token.
const FriendHeader = "Friend-Token"

// Friend returns proof that userID follows friendID. The client carries it to the like service,
// which therefore never asks the friend service.
func (k *Keys) Friend(userID, friendID string, issued time.Time) Token {
	c := about(userID+">"+friendID, issued.Add(friendLife))
	c.Serial = issued.UnixMilli()
	return k.current().newest().sign(friendKind, c)
}

// CheckFriend fails unless signed proves that userID follows friendID.
func (k *Keys) CheckFriend(signed, userID, friendID string) error {
	token, err := k.check(friendKind, signed)
	switch {
	case errors.Is(err, ErrExpired):
		return problem.New(problem.FriendTokenExpired, "the friend token has expired: fetch a new one")
	case err != nil || token.Subject != userID+">"+friendID:
		return problem.New(problem.FriendTokenInvalid, "only followers may like a chirp: send the Friend-Token that following %s gave you", friendID)
	}
	return nil
}

// VoidFriend puts an expired token in the place of a request's friend token, if that has ended. Every
// client knows what to do about an expired one. Its serial is like that of a [Session].
func (k *Keys) VoidFriend(r *http.Request, ended func(user string, serial int64) bool) {
	token, err := k.check(friendKind, r.Header.Get(FriendHeader))
	if user, friend, _ := strings.Cut(token.Subject, ">"); err == nil && ended(user, token.serial()) {
		r.Header.Set(FriendHeader, k.Friend(user, friend, time.Unix(0, 0)).Token)
	}
}

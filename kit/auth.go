package kit

import (
	"net/http"
	"time"

	"github.com/chirper/chirper/internal/direct"
	"github.com/chirper/chirper/internal/token"
)

// Keys sign and check every token. They derive from the secret that all processes share, so a service
// checks a token by itself and asks no other.
type Keys = token.Keys

// A Token has the fields Token, which is the signed text, and ExpiresAt.
type Token = token.Token

// ErrTokenExpired is how Keys.Check fails for a token that was good once. Keys.Sign makes such tokens, of a
// kind that a service names for itself.
var ErrTokenExpired = token.ErrExpired

// NewKeys derives the keys from a secret.
func NewKeys(secret []byte) *Keys { return token.NewKeys(secret) }

// User returns the id of the user who is signed in, or fails with [Unauthorized]. For a request that
// another service made with [Env.Call], it is that service's [Env.Account].
func (e *Env) User(r *http.Request) (string, error) { return e.Keys.User(r) }

// Self returns the user id in a path parameter. It fails unless that user is the one signed in.
func (e *Env) Self(r *http.Request, parameter string) (string, error) {
	signedIn, err := e.User(r)
	if err != nil {
		return "", err
	}
	id, err := UserID(r, parameter)
	if err == nil && id != signedIn {
		return "", Forbidden.Errorf("you are signed in as %s, and only %s may do this", signedIn, id)
	}
	return id, err
}

// FriendToken returns proof that a user follows a friend, good for an hour from when it is issued. The
// client carries it to other services, which therefore need not ask the friend service.
func (e *Env) FriendToken(user, friend string, issued time.Time) Token {
	return e.Keys.Friend(user, friend, issued)
}

// CheckFriendToken fails unless the request's Friend-Token header proves that user follows friend.
func (e *Env) CheckFriendToken(r *http.Request, user, friend string) error {
	return e.Keys.CheckFriend(r.Header.Get(token.FriendHeader), user, friend)
}

// MemberToken returns a bearer token, good for an hour, with which the instances of a service reach
// each other. It also reads every stream and operates the system, so never give it to a client.
func (e *Env) MemberToken() string { return e.Keys.Scoped(token.Member, time.Hour) }

// MemberClient is the HTTP client for such requests. It ignores HTTP_PROXY, so no proxy gets the token.
var MemberClient = direct.Client

// CheckMember fails unless the request carries a [Env.MemberToken].
func (e *Env) CheckMember(r *http.Request) error { return e.Keys.CheckScope(r, token.Member) }

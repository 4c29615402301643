package client

import (
	"context"
	"fmt"
	"net/http"

	"github.com/chirper/chirper/internal/problem"
)

// A User is a client that is signed in. Its methods retry.
type User struct {
	Client
	ID string
}

// Join makes an account unless it exists, and signs in.
func (c Client) Join(ctx context.Context, id, name, password string) (User, error) {
	form := Fields{"userId": id, "name": name, "password": password}
	if err := c.Retry(ctx, http.MethodPost, "/api/users", form, nil); err != nil && !problem.Is(err, problem.UserExists) {
		return User{}, err
	}
	var session struct{ Token string }
	err := c.Retry(ctx, http.MethodPost, "/api/login", form, &session)
	if problem.Is(err, problem.WrongPassword) {
		return User{}, fmt.Errorf("the id %s belongs to an account with another password", id)
	}
	c.Token = session.Token
	return User{Client: c, ID: id}, err
}

// Follow follows someone, and returns the friend token for liking their chirps.
func (u User) Follow(ctx context.Context, friendID string) (friendToken string, err error) {
	var response struct{ Token string }
	err = u.Retry(ctx, http.MethodPut, "/api/users/"+u.ID+"/friends/"+friendID, nil, &response)
	return response.Token, err
}

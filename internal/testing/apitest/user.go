package apitest

import (
	"net/http"
	"sync"
	"testing"
	"time"
)

// Password is that of every account that SignUp makes.
const Password = "a test password"

// JSON is a request's body.
type JSON = map[string]any

// A Chirp is one as the API shows it.
type Chirp struct {
	UserID, UUID, Message, Name string
	Timestamp                   time.Time
	Likes                       int
	Liked                       *bool
	Mentions, Hashtags, URLs    []struct {
		Value      string
		Start, End int
	}
}

// Path returns the chirp's route.
func (c Chirp) Path() string { return "/api/chirps/" + c.UserID + "/" + c.UUID }

// Messages returns the chirps' texts.
func Messages(chirps []Chirp) (messages []string) {
	for _, chirp := range chirps {
		messages = append(messages, chirp.Message)
	}
	return messages
}

// A Profile is a user as the API shows one.
type Profile struct {
	UserID, Name, Bio string
	Friends           []string
	FollowerCount     int
	Followed          bool
}

// A Notification is one as the API shows it.
type Notification struct {
	ID                       int64
	Kind, ActorID, ActorName string
	Read                     bool
	Chirp                    *Chirp
}

// A User is a signed-in client. Its methods retry, and fail the test on a refusal.
type User struct {
	Client
	ID, Token    string
	friendTokens *sync.Map
}

// SignUp makes an account, named "Test " and its id, and signs in.
func (c Client) SignUp(t testing.TB, id string) User {
	t.Helper()
	c.Retry(t, http.MethodPost, "/api/users", JSON{"userId": id, "name": "Test " + id, "password": Password}).Want(t, http.StatusCreated)
	return c.SignIn(t, id, Password)
}

// SignIn signs in.
func (c Client) SignIn(t testing.TB, id, password string) User {
	t.Helper()
	response := c.Retry(t, http.MethodPost, "/api/login", JSON{"userId": id, "password": password}).Want(t, http.StatusOK)
	token := As[struct{ Token string }](t, response).Token
	return User{Client: c.Bearer(token), ID: id, Token: token, friendTokens: new(sync.Map)}
}

// At returns the same user at another address.
func (u User) At(url string) User {
	u.URL = url
	return u
}

// Follow follows someone, and keeps the friend token.
func (u User) Follow(t testing.TB, friendID string) {
	t.Helper()
	response := u.Retry(t, http.MethodPut, "/api/users/"+u.ID+"/friends/"+friendID, nil).Want(t, http.StatusOK)
	u.friendTokens.Store(friendID, As[struct{ Token string }](t, response).Token)
}

// Unfollow stops following someone.
func (u User) Unfollow(t testing.TB, friendID string) {
	t.Helper()
	u.Retry(t, http.MethodDelete, "/api/users/"+u.ID+"/friends/"+friendID, nil).Want(t, http.StatusNoContent)
}

// FriendToken returns the token that following friendID gave, or "".
func (u User) FriendToken(friendID string) string {
	kept, _ := u.friendTokens.Load(friendID)
	token, _ := kept.(string)
	return token
}

// Post posts a chirp.
func (u User) Post(t testing.TB, message string) Chirp {
	t.Helper()
	return As[Chirp](t, u.Retry(t, http.MethodPost, "/api/chirps/"+u.ID, JSON{"message": message}).Want(t, http.StatusCreated))
}

// Delete deletes a chirp.
func (u User) Delete(t testing.TB, chirp Chirp) {
	t.Helper()
	u.Retry(t, http.MethodDelete, chirp.Path(), nil).Want(t, http.StatusOK)
}

// Like likes a chirp, and returns its count.
func (u User) Like(t testing.TB, chirp Chirp) int {
	t.Helper()
	response := u.With("Friend-Token", u.FriendToken(chirp.UserID)).Retry(t, http.MethodPut, chirp.Path()+"/likes/"+u.ID, nil)
	return As[Chirp](t, response.Want(t, http.StatusOK)).Likes
}

// Unlike takes a like back, and returns the count.
func (u User) Unlike(t testing.TB, chirp Chirp) int {
	t.Helper()
	return As[Chirp](t, u.Retry(t, http.MethodDelete, chirp.Path()+"/likes/"+u.ID, nil).Want(t, http.StatusOK)).Likes
}

// Feed reads the whole feed.
func (u User) Feed(t testing.TB) []Chirp {
	t.Helper()
	return All[Chirp](t, u.Client, "/api/activity/"+u.ID+"/feed?limit=200")
}

// Notifications reads all notifications.
func (u User) Notifications(t testing.TB) []Notification {
	t.Helper()
	return All[Notification](t, u.Client, "/api/activity/"+u.ID+"/notifications")
}

package gateway

import (
	"net/http"
	"time"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
)

// signInByPath is --classic. Lagom's clients have no passwords, so the gateway gives each request the
// tokens of the user that its path names. The services check them as usual.
func (g *gateway) signInByPath(r *http.Request) {
	if caller, _ := g.Keys.User(r); text.IsServiceID(caller) {
		return // A service brings its own token.
	}
	id, noID := kit.UserID(r, "id")
	liker, noLiker := kit.UserID(r, "likerId")
	reposter, noReposter := kit.UserID(r, "userId")
	switch {
	case noReposter == nil:
		r.Header.Set("Authorization", "Bearer "+g.Keys.Session(reposter, time.Now()).Token)
	case noLiker == nil:
		r.Header.Set("Authorization", "Bearer "+g.Keys.Session(liker, time.Now()).Token)
		r.Header.Set("Friend-Token", g.Keys.Friend(liker, id, time.Now()).Token)
	case noID == nil:
		r.Header.Set("Authorization", "Bearer "+g.Keys.Session(id, time.Now()).Token)
	case r.Method == http.MethodPost && r.URL.Path == "/api/users":
		r.Header.Set("Authorization", "Bearer "+g.token()) // With this, a sign-up needs no password.
	}
}

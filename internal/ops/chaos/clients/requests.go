package clients

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

type object = map[string]any

// request is the same at every try of an operation.
func (c *Crowd) request(op *history.Op) Request {
	r := Request{Method: http.MethodGet, Token: c.Token(op.User), Header: map[string]string{}}
	if op.Key != "" {
		r.Header["Idempotency-Key"] = op.Key
	}
	user, inbox := "/api/users/"+op.User, "/api/activity/"+op.User+"/notifications"
	chirp := "/api/chirps/" + op.Target
	switch op.Kind {
	case history.SignUp:
		r.Method, r.Path, r.Body = http.MethodPost, "/api/users", object{"userId": op.User, "name": op.Text, "password": c.password}
	case history.Edit:
		r.Method, r.Path, r.Body = http.MethodPatch, user, object{"name": op.Text, "bio": op.Text}
	case history.Follow:
		r.Method, r.Path = http.MethodPut, user+"/friends/"+op.Target
	case history.Unfollow:
		r.Method, r.Path = http.MethodDelete, user+"/friends/"+op.Target
	case history.Post: // With no uuid, so that only the key keeps a retry from posting twice.
		r.Method, r.Path, r.Body = http.MethodPost, "/api/chirps/"+op.User, object{"message": op.Text}
	case history.Delete:
		r.Method, r.Path = http.MethodDelete, chirp
	case history.Like:
		author, _, _ := strings.Cut(op.Target, "/")
		r.Method, r.Path = http.MethodPut, chirp+"/likes/"+op.User
		r.Header["Friend-Token"] = c.Token(op.User + " " + author)
	case history.Unlike:
		r.Method, r.Path = http.MethodDelete, chirp+"/likes/"+op.User
	case history.MarkRead:
		r.Method, r.Path, r.Body = http.MethodPost, inbox+"/read", object{"upTo": json.Number(op.Text)}
	case history.ReadUser:
		r.Path = user
	case history.ReadBack:
		r.Path, r.Header["Chirper-After"] = "/api/chirps/"+op.User, op.Text
	case history.ReadLikers:
		r.Path = chirp + "/likes"
	case history.ReadFeed:
		r.Path = "/api/activity/" + op.User + "/feed"
	case history.ReadNotifications:
		r.Path = inbox
	case history.ReadPresence:
		r.Path = "/api/presence?users=" + strings.Join(c.accounts, ",")
	case history.Search:
		r.Path = "/api/search/chirps?q=" + url.QueryEscape(op.Text)
	}
	return r
}

// lacks reports whether a page of chirps claims to be current, and has none with this uuid where it belongs.
func lacks(page response, posted history.Response) bool {
	var chirps []struct {
		UUID      string
		Timestamp time.Time
	}
	if page.Outcome != history.Done || page.header.Get("Chirper-Stale") != "" || json.Unmarshal(page.body, &chirps) != nil {
		return false
	}
	for _, chirp := range chirps {
		if chirp.UUID == posted.UUID {
			return false
		}
	}
	return page.header.Get("Link") == "" || len(chirps) > 0 && chirps[len(chirps)-1].Timestamp.Before(posted.Timestamp)
}

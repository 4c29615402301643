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
		r.Method, r.Path, r.Body = http.MethodPost, "/api/chirps/"+op.User, c.chirpOf(op)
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

	case history.Repost:
		r.Method, r.Path = http.MethodPut, chirp+"/reposts/"+op.User
	case history.Unrepost:
		r.Method, r.Path = http.MethodDelete, chirp+"/reposts/"+op.User
	case history.Block:
		r.Method, r.Path = http.MethodPut, user+"/blocks/"+op.Target
	case history.Unblock:
		r.Method, r.Path = http.MethodDelete, user+"/blocks/"+op.Target
	case history.Mute:
		r.Method, r.Path = http.MethodPut, user+"/mutes/"+op.Target
	case history.Unmute:
		r.Method, r.Path = http.MethodDelete, user+"/mutes/"+op.Target
	case history.Schedule:
		r.Method, r.Path, r.Body = http.MethodPut, "/api/scheduled/"+op.Target, object{"message": op.Text, "at": op.At}
	case history.Cancel:
		r.Method, r.Path = http.MethodDelete, "/api/scheduled/"+op.Target
	case history.Upload:
		r.Method, r.Path, r.Body = http.MethodPost, "/api/media/"+op.User, paint(op.ID)
	case history.SetAvatar:
		r.Method, r.Path, r.Body = http.MethodPatch, user, object{"avatar": c.Token(op.Picture)}
	case history.ReadArchive:
		r.Path = "/api/archive/" + op.Target + "/" + op.User
	case history.ReadPicture:
		r.Path, r.Header["Chirper-After"] = op.Target, op.Text

	case history.SignIn, history.Reactivate:
		r.Method, r.Path, r.Token = http.MethodPost, "/api/login", ""
		r.Body = object{"userId": op.User, "password": c.password, "reactivate": op.Kind == history.Reactivate}
	case history.SignOut:
		r.Method, r.Path, r.Token = http.MethodPost, "/api/logout", c.Token(op.Target)
	case history.EndOthers:
		r.Method, r.Path, r.Token = http.MethodDelete, user+"/sessions", c.Token(op.Text)
	case history.ChangePassword: // To the same one, so that it is known whatever a restore loses.
		r.Method, r.Path, r.Token = http.MethodPut, user+"/password", c.Token(op.Target)
		r.Body = object{"current": c.password, "password": c.password}
	case history.ResetPassword:
		r.Method, r.Path, r.Token = http.MethodPost, "/api/password-reset", ""
		r.Body = object{"code": c.Token("reset " + op.Target), "password": c.password}
	case history.Suspend, history.Unsuspend:
		r.Method, r.Path, r.Token = http.MethodPost, "/api/operator/users/"+op.User+"/"+string(op.Kind), c.OperatorToken
	case history.MakeResetLink:
		r.Method, r.Path, r.Token = http.MethodPost, "/api/operator/users/"+op.User+"/reset", c.OperatorToken
	case history.DeleteAccount:
		r.Method, r.Path, r.Body = http.MethodDelete, user, object{"password": c.password}
	case history.UseSession: // On a route that works with friend down.
		r.Path, r.Token = inbox, c.Token(op.Target)
	}
	return r
}

func (c *Crowd) chirpOf(op *history.Op) object {
	body := object{"message": op.Text}
	if author, uuid, isReply := strings.Cut(op.Target, "/"); isReply {
		body["replyTo"] = history.Ref{UserID: author, UUID: uuid}
	}
	if op.Picture != "" {
		body["media"] = []object{{"ticket": c.Token(op.Picture), "alt": "One colour"}}
	}
	return body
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

// Package conversation_test runs chirp, like and activity together in one process, on stores in memory. The
// tests write friend's log themselves, and every consumer gets its events twice.
package conversation_test

import (
	"context"
	"io"
	"net/http"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/activity"
	"github.com/chirper/chirper/services/chirp"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/like"
)

type JSON = map[string]any

// A Ref names a chirp.
type Ref struct {
	UserID string `json:"userId"`
	UUID   string `json:"uuid"`
}

func (r Ref) path() string { return "/api/chirps/" + r.UserID + "/" + r.UUID }

// A Chirp is one as the API shows it, or a thread's placeholder.
type Chirp struct {
	Ref
	Message, Name, Gone, LikeToken string
	ReplyTo, Root                  *Ref
	Likes, Replies, Reposts        int
	Reposted                       bool
	RepostedBy                     []string
	RepostedByName                 string
}

type Thread struct {
	Root      *Chirp
	Ancestors []Chirp
	Chirp     Chirp
}

type scene struct {
	t                     *testing.T
	friend                *eventtest.Log
	chirp, like, activity *kittest.Server
}

func newScene(t *testing.T) scene {
	s, keys := scene{t: t, friend: eventtest.NewLog(t, friendapi.Log)}, kit.NewKeys([]byte("a secret for this test alone"))
	start := func(name string, open kit.OpenFunc, logs ...eventstore.Source) *kittest.Server {
		return kittest.Start(t, name, func(ctx context.Context, env *kit.Env) (*kit.Service, error) {
			env.Keys = keys
			service, err := open(ctx, env)
			for i := 0; err == nil && i < len(service.Consumers); i++ {
				service.Consumers[i].Linger(0).Intercept(func(source eventstore.Source) eventstore.Source { return twice{source} })
			}
			return service, err
		}, append(logs, s.friend)...)
	}
	s.like = start("like", like.New)
	s.chirp = start("chirp", chirp.New, s.like.Service.Log)
	s.activity = start("activity", activity.New, s.like.Service.Log, s.chirp.Service.Log)
	return s
}

// twice repeats a partition's last events in one batch with its next, as a crash before an offset is stored does.
type twice struct{ eventstore.Source }

func (s twice) Follow(ctx context.Context, from eventstore.Cursor, receive func([]eventstore.Event) error) error {
	var last []eventstore.Event
	return s.Source.Follow(ctx, from, func(events []eventstore.Event) error {
		batch := slices.Concat(last, events)
		if len(from.Only) == 1 {
			last = slices.Clone(events)
		}
		return receive(batch)
	})
}

// as returns a client that reads all that has been written. The user is empty for one who is not signed in.
func as(server *kittest.Server, user string) kittest.Client {
	if user == "" {
		return server.With("Chirper-After", "head")
	}
	return server.As(user).With("Chirper-After", "head")
}

func (s scene) consumers() []*eventstore.Consumer {
	return slices.Concat(s.like.Service.Consumers, s.chirp.Service.Consumers, s.activity.Service.Consumers)
}

// settle waits until each consumer has handled all that its log has now.
func (s scene) settle() {
	s.t.Helper()
	for _, c := range s.consumers() {
		heads, err := c.Heads(s.t.Context())
		if err == nil {
			err = c.Await(s.t.Context(), heads.Offsets)
		}
		if err != nil {
			s.t.Fatalf("%s: %v", c.Name(), err)
		}
	}
}

// given adds events to friend's log. Nothing is under way before it or after it.
func (s scene) given(user string, events ...eventstore.Payload) {
	s.t.Helper()
	s.settle()
	s.friend.Given(user, events...)
	s.settle()
}

func (s scene) follow(user string, friends ...string) {
	for _, friend := range friends {
		s.given(user, friendapi.FriendAdded{UserID: user, FriendID: friend})
	}
}

func (s scene) block(user, other string) {
	s.given(user, friendapi.UserBlocked{UserID: user, OtherID: other})
}

func (s scene) unblock(user, other string) {
	s.given(user, friendapi.UserUnblocked{UserID: user, OtherID: other})
}

func (s scene) mute(user, other string) {
	s.given(user, friendapi.UserMuted{UserID: user, OtherID: other})
}

func (s scene) unmute(user, other string) {
	s.given(user, friendapi.UserUnmuted{UserID: user, OtherID: other})
}

func (s scene) become(user string, state friendapi.State) {
	s.given(user, friendapi.AccountStateChanged{UserID: user, State: state})
}

// erase plays the saga's last step, and waits for chirp's answer.
func (s scene) erase(user string) {
	s.t.Helper()
	s.become(user, friendapi.Erasing)
	s.given(user, friendapi.ErasureRequested{UserID: user, Step: friendapi.Copies, RequestedAt: time.Now()})
	ctx, cancel := context.WithTimeout(s.t.Context(), time.Minute)
	defer cancel()
	_ = s.chirp.Service.Log.Follow(ctx, eventstore.Cursor{}, func(events []eventstore.Event) error {
		if slices.ContainsFunc(events, func(e eventstore.Event) bool { return e.Key == user && e.Type == "DataErased" }) {
			return io.EOF
		}
		return nil
	})
	if ctx.Err() != nil {
		s.t.Fatalf("chirp has not erased %s", user)
	}
}

func (s scene) tryPost(user, message string, parent *Ref) kittest.Response {
	return s.chirp.As(user).Do("POST", "/api/chirps/"+user, JSON{"message": message, "replyTo": parent})
}

func (s scene) post(user, message string) Ref {
	s.t.Helper()
	return decode[Ref](s.tryPost(user, message, nil).Want(http.StatusCreated))
}

func (s scene) reply(user, message string, parent Ref) Ref {
	s.t.Helper()
	return decode[Ref](s.tryPost(user, message, &parent).Want(http.StatusCreated))
}

func (s scene) remove(c Ref) {
	s.t.Helper()
	s.chirp.As(c.UserID).Do("DELETE", c.path(), nil).Want(http.StatusOK)
}

func (s scene) tryRepost(user string, c Ref) kittest.Response {
	return s.chirp.As(user).Do("PUT", c.path()+"/reposts/"+user, nil)
}

func (s scene) repost(user string, c Ref) {
	s.t.Helper()
	s.tryRepost(user, c).Want(http.StatusNoContent)
}

func (s scene) unrepost(user string, c Ref) {
	s.t.Helper()
	s.chirp.As(user).Do("DELETE", c.path()+"/reposts/"+user, nil).Want(http.StatusNoContent)
}

func (s scene) tryLike(user string, c Ref, token string) kittest.Response {
	return s.like.As(user).With("Friend-Token", token).Do("PUT", c.path()+"/likes/"+user, nil)
}

func (s scene) feed(user, query string) []Chirp {
	s.t.Helper()
	return kittest.All[Chirp](as(s.activity, user), "/api/activity/"+user+"/feed?"+query)
}

// notifications gives each as "kind actor", newest first.
func (s scene) notifications(user string) (list []string) {
	s.t.Helper()
	s.settle()
	for _, n := range kittest.All[struct{ Kind, ActorID string }](as(s.activity, user), "/api/activity/"+user+"/notifications") {
		list = append(list, n.Kind+" "+n.ActorID)
	}
	return list
}

func decode[T any](r kittest.Response) (value T) {
	r.Decode(&value)
	return value
}

func get[T any](c kittest.Client, path string) (value T) {
	c.Get(path, &value)
	return value
}

// texts gives each chirp's message, or why it is gone.
func texts(chirps ...Chirp) (list []string) {
	for _, c := range chirps {
		list = append(list, c.Message+c.Gone)
	}
	return list
}

func want[T any](t *testing.T, what string, got []T, wanted ...T) {
	t.Helper()
	if len(got)+len(wanted) > 0 && !reflect.DeepEqual(got, wanted) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, wanted)
	}
}

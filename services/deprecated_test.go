//nolint:staticcheck // The deprecated names are what it tests.
package services_test

import (
	"context"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/kit/timeline"
	"github.com/chirper/chirper/member"
	"github.com/chirper/chirper/services/activity"
	"github.com/chirper/chirper/services/chirp"
	"github.com/chirper/chirper/services/friend"
	"github.com/chirper/chirper/services/like"
	"github.com/chirper/chirper/services/presence"
	"github.com/chirper/chirper/services/search"
)

func TestTheReleasedOpenFunctionsAndTheirHooksStillWork(t *testing.T) {
	friends, chirps, likes := eventtest.NewLog(t, "friend"), eventtest.NewLog(t, "chirp"), eventtest.NewLog(t, "like")
	hooked := kit.Forbidden.Errorf("the hook ran")
	type opener = func(context.Context, *kit.Env) (*member.Service, error)
	for _, c := range []struct {
		name, method, path, want string
		open                     opener
	}{
		{"friend", "GET", "/api/users/wren", "there is no user wren", func(ctx context.Context, env *kit.Env) (*member.Service, error) {
			return friend.Open(ctx, friend.Needs{Store: env.Store, Keys: env.Keys})
		}},
		{"like", "PUT", "/api/chirps/wren/5f0c4e0e-7f0b-4c56-9d0e-0d5b7c1f2a3b/likes/wren", "the hook ran", func(ctx context.Context, env *kit.Env) (*member.Service, error) {
			return like.Open(ctx, like.Needs{Store: env.Store, Keys: env.Keys, WrapPermit: func(like.Permit) like.Permit {
				return func(*http.Request, string, string) error { return hooked }
			}})
		}},
		{"chirp", "GET", "/api/chirps/wren", "the hook ran", func(ctx context.Context, env *kit.Env) (*member.Service, error) {
			return chirp.Open(ctx, chirp.Needs{Store: env.Store, Keys: env.Keys, LikeLog: likes, WrapFill: func(chirp.Fill) chirp.Fill {
				return func(context.Context, string, []timeline.Chirp) error { return hooked }
			}})
		}},
		{"activity", "GET", "/api/activity/wren/feed", "the hook ran", func(ctx context.Context, env *kit.Env) (*member.Service, error) {
			needs := activity.Needs{Store: env.Store, Keys: env.Keys, FriendLog: friends, ChirpLog: chirps, LikeLog: likes}
			needs.WrapFeed = func(activity.Feed) activity.Feed {
				return func(context.Context, string, eventstore.Range) ([]timeline.Chirp, string, error) {
					return nil, "", hooked
				}
			}
			return activity.Open(ctx, needs)
		}},
		{"presence", "GET", "/api/presence?users=finch", `"online":false`, func(_ context.Context, env *kit.Env) (*member.Service, error) {
			alone := func() ([]string, <-chan struct{}) { return nil, nil }
			return presence.Open(presence.Needs{Interval: time.Second, Keys: env.Keys, Peers: alone}), nil
		}},
		{"search", "GET", "/api/search/chirps?q=owl", "[]", func(ctx context.Context, env *kit.Env) (*member.Service, error) {
			return search.Open(ctx, search.Needs{File: filepath.Join(env.Data, "index.db"), FriendLog: friends, ChirpLog: chirps})
		}},
	} {
		s := kittest.Start(t, c.name, func(ctx context.Context, env *kit.Env) (*kit.Service, error) {
			service, err := c.open(ctx, env)
			if err != nil {
				return nil, err
			}
			return &kit.Service{Routes: kit.Router{Chi: service.Routes}, Log: service.Log, Consumers: service.Consumers, Tasks: service.Tasks}, nil
		})
		if r := s.As("wren").Do(c.method, c.path, nil); !strings.Contains(string(r.Body), c.want) {
			t.Errorf("%s; want %q", r, c.want)
		}
		if log := s.Service.Log; log != nil && log.Name() != c.name {
			t.Errorf("%s opened the log %q", c.name, log.Name())
		}
	}
}

package extras_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/chirper/chirper/internal/retry"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

const presencePath = "/api/presence"

type presence struct {
	UserID   string
	Online   bool
	LastSeen *time.Time
}

func TestPresence(t *testing.T) {
	s := newScene(t)
	wren, finch, robin, owl := s.signUp(t, "wren"), s.signUp(t, "finch"), s.signUp(t, "robin"), s.signUp(t, "owl")

	t.Run("who may ask, and what", func(t *testing.T) {
		s.anyone.Do("GET", presencePath+"?users=wren", nil).WantProblem(t, 401, "unauthorized")
		for _, client := range []apitest.Client{s.anyone, wren.Client, s.anyone.Bearer(s.Token(t, "operator"))} {
			if socket, answer := client.TryDial(t, presencePath+"/beats"); socket != nil || answer.Status != 401 && answer.Status != 403 {
				t.Errorf("the instances' own route answered %s", answer)
			}
		}
		_, answer := s.anyone.TryDial(t, presencePath)
		answer.WantProblem(t, 401, "unauthorized")

		wren.Do("GET", presencePath+"?users=a,b!", nil).WantProblem(t, 400, "invalid_request")
		want := `[{"userId":"nobody","online":false,"lastSeen":null}]`
		if got := wren.Retry(t, "GET", presencePath+"?users=%40Nobody,+nobody,", nil); strings.TrimSpace(string(got.Body)) != want {
			t.Errorf("got %s; want %s", got, want)
		}
		apitest.Rest[any](t, owl.Dial(t, presencePath, apitest.JSON{"watch": "wren"}), websocket.StatusPolicyViolation)
	})

	t.Run("across instances, being connected is being online", func(t *testing.T) {
		one, two := s.urlOf(t, "presence", 1), s.urlOf(t, "presence", 2)
		watcher := finch.At(two).Dial(t, presencePath, apitest.JSON{"watch": []string{wren.ID, robin.ID}})
		next := func(user apitest.User, online bool) (lastSeen *time.Time) {
			t.Helper()
			got := apitest.Next[presence](t, watcher, 1)[0]
			if got.UserID != user.ID || got.Online != online {
				t.Fatalf("got %+v; want %s online: %v", got, user.ID, online)
			}
			return got.LastSeen
		}
		next(wren, false)
		next(robin, false)

		robin.At(one).Dial(t, presencePath, nil) // and never reads, yet stays online throughout
		next(robin, true)

		first := wren.At(one).Dial(t, presencePath, nil)
		next(wren, true)
		_ = first.Conn.CloseNow()
		second := wren.At(two).Dial(t, presencePath, nil)
		left := time.Now().Truncate(time.Millisecond)
		_ = second.Conn.Close(websocket.StatusNormalClosure, "")
		if seen := next(wren, false); seen.Before(left) {
			t.Errorf("wren left at %v, and was last seen at %v", left, seen)
		}
	})

	t.Run("nobody who reconnects is ever shown offline", func(t *testing.T) {
		flock := []apitest.User{wren, finch, robin}
		ids := []string{wren.ID, finch.ID, robin.ID}
		ctx, stop := context.WithCancel(t.Context())
		var tabs sync.WaitGroup
		defer func() { stop(); tabs.Wait() }()
		allBack := func(instance int) {
			since, asker := time.Now(), wren.At(s.urlOf(t, "presence", instance))
			testenv.Eventually(t, "a new beat of everyone", func() bool {
				return !slices.ContainsFunc(apitest.As[[]presence](t, asker.Do("GET", presencePath+"?users="+strings.Join(ids, ","), nil)),
					func(p presence) bool { return !p.Online || p.LastSeen.Before(since) })
			})
		}
		for _, user := range flock {
			tabs.Go(func() { keepOpen(ctx, t, user, nil) })
		}
		allBack(1)
		allBack(2)
		for range 4 {
			tabs.Go(func() { keepOpen(ctx, t, owl, ids) })
		}

		// Each fault drives everyone to the instance that the next one hits.
		for _, step := range []struct {
			command string
			askAt   int
		}{
			{"kill presence/1", 2}, {"start presence/1", 1}, {"freeze presence/2", 1}, {"thaw presence/2", 2},
			{"recycle presence", 1}, {"kill presence", 0}, {"start presence", 2},
		} {
			if s.MustRun(t, strings.Fields(step.command)...); step.askAt > 0 {
				allBack(step.askAt)
			}
		}
	})
}

// keepOpen is a tab that connects again whenever it must, and objects to hearing that anyone is
// offline.
func keepOpen(ctx context.Context, t *testing.T, user apitest.User, watch []string) {
	options := &websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + user.Token}}}
	pause := 50 * time.Millisecond
	if watch == nil {
		pause = 500 * time.Millisecond // so that its watchers are back before it
	}
	for retry.Pause(ctx, pause) {
		ws, _, err := websocket.Dial(ctx, user.URL+presencePath, options) //nolint:bodyclose // Dial has.
		if err != nil {
			continue
		}
		_ = wsjson.Write(ctx, ws, apitest.JSON{"watch": watch}) // If it fails, so does the read.
		for heard := (presence{}); wsjson.Read(ctx, ws, &heard) == nil; {
			if !heard.Online {
				t.Errorf("%s was shown offline", heard.UserID)
			}
		}
		_ = ws.CloseNow()
	}
}

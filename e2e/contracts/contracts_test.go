package contracts_test

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/operator"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/internal/token"
)

type JSON = apitest.JSON

// A scene is a system in which wren follows finch.
type scene struct {
	*openAPI
	asyncAPI       node
	system         *systemtest.System
	visitor, admin apitest.Client
	wren, finch    apitest.User
	streamsToken   string
}

func TestContracts(t *testing.T) {
	system := systemtest.Start(t, "--no-seed", "--media-ttl", "10s")
	visitor := apitest.New(system.URL)
	s := scene{
		openAPI: newOpenAPI(fetch(t, visitor, "/api/openapi.json")), asyncAPI: fetch(t, visitor, "/api/asyncapi.json"),
		system: system, visitor: visitor, admin: visitor.Bearer(system.Token(t, "operator")),
		wren: visitor.SignUp(t, "wren"), finch: visitor.SignUp(t, "finch"), streamsToken: system.Token(t, "streams"),
	}
	s.wren.Upload(t) // It expires unused.
	s.wren.Follow(t, "finch")
	updates := dial(t, s.asyncAPI, "updates", s.wren.Client, "wren", JSON{"oldest": time.Now(), "watch": []string{"finch"}})
	updates.read(t)

	t.Run("the routes are the same", s.sameRoutes)
	t.Run("the documents agree", s.sameSchemas)
	t.Run("users", s.users)
	t.Run("sessions and passwords", s.sessions)
	t.Run("chirps", s.chirps)
	t.Run("a conversation", func(t *testing.T) { s.conversation(t, updates) })
	t.Run("scheduled chirps", s.scheduled)
	t.Run("pictures", s.pictures)
	t.Run("archives", s.archives)
	t.Run("deleting an account", s.deletion)
	t.Run("the operator", s.operate)
	t.Run("tokens", s.tokens)
	t.Run("sockets", func(t *testing.T) { s.sockets(t, updates) })
	t.Run("an outage", s.outage)
	t.Run("retiring a participant", s.retire)
	s.unseen.wantEmpty(t)
}

func (s scene) sameRoutes(t *testing.T) {
	system := apitest.Get[operator.System](t, s.admin, "/api/operator/system")
	served, described := system.Routes, slices.Clone(s.routes)
	for _, service := range system.Services {
		served = append(served, service.Routes...)
	}
	for _, name := range s.asyncAPI.at("channels").keys() {
		described = append(described, "GET "+s.asyncAPI.at("channels", name, "address").text())
	}
	for _, route := range served {
		if !slices.Contains(described, route) {
			t.Errorf("%s is served, but is in neither document", route)
		}
	}
	for _, route := range described {
		if !slices.Contains(served, route) {
			t.Errorf("%s is described, but isn't served", route)
		}
	}
}

// Each document stands alone, so some schemas are in both.
func (s scene) sameSchemas(t *testing.T) {
	for _, name := range s.asyncAPI.at("components", "schemas").keys() {
		if !reflect.DeepEqual(s.asyncAPI.at("components", "schemas", name).value, s.at("components", "schemas", name).value) {
			t.Errorf("the schema %s differs", name)
		}
	}
	for _, path := range []string{"openapi.yaml", "openapi.json", "asyncapi.yaml", "asyncapi.json"} {
		s.call(t, s.visitor, "GET /api/"+path, nil, 200)
	}
}

func (s scene) users(t *testing.T) {
	wren, robin := s.wren.Client, JSON{"userId": "@Robin", "name": "Demo Robin", "password": apitest.Password, "friends": []string{"wren", "finch"}}
	s.call(t, s.visitor.With("Idempotency-Key", "k"), "POST /api/users", robin, 201)
	s.call(t, s.visitor.With("Idempotency-Key", `"k"`), "POST /api/users", JSON{"userId": "robin", "name": "Another", "password": apitest.Password}, 422)
	s.call(t, s.visitor, "POST /api/users", robin, 409)
	s.call(t, s.visitor, "POST /api/users", JSON{"userId": "owl", "name": "Demo Owl", "password": apitest.Password, "friends": []string{"dodo"}}, 404)
	s.call(t, s.visitor, "POST /api/users", JSON{"userId": "no spaces"}, 400)
	s.call(t, s.visitor, "POST /api/login", JSON{"userId": "robin", "password": apitest.Password}, 200)
	s.call(t, s.visitor, "POST /api/login", JSON{"userId": "dodo", "password": apitest.Password}, 401)
	s.call(t, wren, "GET /api/users/wren", nil, 200)
	s.call(t, wren, "GET /api/users/dodo", nil, 404)
	s.call(t, s.finch.Client, "PATCH /api/users/finch", JSON{"name": "Demo Finch", "bio": "A demo account."}, 200)
	s.call(t, wren, "PUT /api/users/wren/friends/robin", nil, 200)
	s.call(t, wren, "PUT /api/users/wren/friends/dodo", nil, 404)
	s.call(t, wren, "DELETE /api/users/wren/friends/robin", nil, 204)
	for _, list := range []string{"/api/users/wren/blocks", "/api/users/wren/mutes"} {
		s.call(t, wren, "PUT "+list+"/dodo", nil, 404)
		s.call(t, wren, "PUT "+list+"/robin", nil, 204)
		s.call(t, wren, "GET "+list, nil, 200)
		s.call(t, wren, "DELETE "+list+"/robin", nil, 204)
	}
	s.call(t, s.finch.Client, "POST /api/users/finch/friends", JSON{"friendId": "wren"}, 200)
	s.call(t, s.finch.Client, "POST /api/users/finch/friends", JSON{"friendId": "dodo"}, 404)
	s.call(t, wren, "GET "+s.call(t, wren, "GET /api/users/finch/followers?limit=1", nil, 200).Next(), nil, 200)
	s.call(t, wren, "GET /api/users/dodo/followers", nil, 404)
	s.call(t, wren, "GET /api/users/wren/friend-tokens", nil, 200)
	s.list(t, wren, "GET /api/search/users?q=demo&limit=1")
	s.list(t, wren, "GET /api/presence?users=wren,finch")
}

func (s scene) chirps(t *testing.T) {
	wren, finch, id := s.wren.Client, s.finch.Client, uuid.NewString()
	chirp, gone := "/api/chirps/finch/"+id, s.finch.Post(t, "Soon gone.").Path()
	s.call(t, finch, "POST /api/chirps/finch", JSON{"uuid": id, "message": "@wren see https://example.com #contracts"}, 201)
	s.call(t, finch, "POST /api/chirps/finch", JSON{"uuid": id, "message": "Another text."}, 409)
	s.call(t, finch, "POST /api/chirps/finch", JSON{"message": strings.Repeat("a", 260<<10)}, 413)
	s.call(t, finch.With("Idempotency-Key", "once"), "POST /api/chirps/live/finch", JSON{"userId": "finch", "message": "More #contracts"}, 201)
	s.call(t, finch.With("Idempotency-Key", "once"), "POST /api/chirps/live/finch", JSON{"message": "Not the same."}, 422)
	s.call(t, finch, "DELETE "+gone, nil, 200)
	s.call(t, finch, "DELETE "+gone, nil, 404)
	s.call(t, finch, "GET "+gone, nil, 404)

	s.call(t, wren, "PUT "+chirp+"/likes/wren", nil, 403)
	s.call(t, wren.With("Friend-Token", s.wren.FriendToken("finch")), "PUT "+chirp+"/likes/wren", nil, 200)
	s.list(t, wren, "GET "+chirp+"/likes")
	s.call(t, wren, "GET "+chirp, nil, 200)
	s.list(t, s.visitor, "GET /api/chirps/finch?limit=1")
	s.list(t, wren, "GET /api/activity/wren/feed")
	s.call(t, wren, "DELETE "+chirp+"/likes/wren", nil, 200)
	s.list(t, wren, "GET /api/search/chirps?q=%23contracts&limit=1")
	s.list(t, wren, "GET /api/search/trending")

	testenv.Eventually(t, "a mention", func() bool {
		return slices.ContainsFunc(s.wren.Notifications(t), func(n apitest.Notification) bool { return n.Kind == "mention" })
	})
	s.list(t, wren, "GET /api/activity/wren/notifications")
	s.call(t, wren, "POST /api/activity/wren/notifications/read", JSON{"upTo": 1}, 204)
}

// list fails on an empty list, which would match any schema.
func (s scene) list(t *testing.T, c apitest.Client, request string) {
	t.Helper()
	if answer := s.call(t, c, request, nil, 200); len(apitest.As[[]any](t, answer)) == 0 {
		t.Errorf("%s, which shows nothing", answer)
	}
}

func (s scene) operate(t *testing.T) {
	s.call(t, s.visitor, "GET /api/status", nil, 200)
	for _, path := range []string{"system", "settings", "logs/like/events?limit=1&partition=0&before=0:9", "logs/chirp/events?about=wren", "logs/friend/state?key=wren&number=1", "logs/like/commits?partition=0&from=1&limit=2", "logs/friend/state?key=wren&offset=99"} {
		s.call(t, s.admin, "GET /api/operator/"+path, nil, 200)
	}
	trace := s.call(t, s.wren.Client, "PATCH /api/users/wren", JSON{"bio": "Traced."}, 200).Header.Get("Chirper-Trace")
	for _, path := range []string{"targets", "processes", "consumers", "traces/" + trace, "logs/like/commits"} {
		s.list(t, s.admin, "GET /api/operator/"+path)
	}
	for _, path := range []string{"verify", "processes/start/like", "processes/start/like/1", "consumers/pause/like/likers", "consumers/resume/like/likers", "consumers/rebuild/like/likers"} {
		s.list(t, s.admin, "POST /api/operator/"+path)
	}
	s.call(t, s.admin, "PUT /api/operator/settings/like.log-level", JSON{"value": "warn"}, 200)
	s.call(t, s.admin, "PUT /api/operator/settings/mode", JSON{"value": "sideways"}, 400)
	for _, request := range []string{"GET logs/dodo/events", "GET logs/dodo/commits", "GET logs/dodo/state?key=wren", "POST processes/start/dodo", "POST processes/start/like/9", "POST consumers/pause/like/dodo"} {
		s.call(t, s.admin, strings.Replace(request, " ", " /api/operator/", 1), nil, 404)
	}

	// No event fails in a sound system, so the fields for that are held against the type that is sent.
	failure := eventstore.Failure{Error: "a bug", Time: time.Now(), ID: "id", Type: "ChirpLiked", Offset: 1}
	failing := operator.Consumer{Owners: map[int]string{}, Status: eventstore.Status{
		State: "failing", Error: "a bug", Rebuild: &eventstore.Rebuild{},
		Failing: []eventstore.Failure{failure}, Skipped: []eventstore.Failure{failure}, LastError: &failure, Restarted: &failure,
	}}
	if err := s.at("components", "schemas", "Consumer").validate(encode(failing)); err != nil {
		t.Error(err)
	}
}

// tokens tries each route that is said to need a token with none, and with another's.
func (s scene) tokens(t *testing.T) {
	fill := strings.NewReplacer("{uuid}", uuid.NewString(), "{instance}", "1", "{", "", "}", "")
	for _, route := range s.routes {
		method, path, _ := strings.Cut(route, " ")
		operation := s.at("paths", path, strings.ToLower(method))
		if ways := operation.at("security").items(); len(ways) == 0 || len(ways[0].keys()) == 0 {
			if answer := s.visitor.Do(method, fill.Replace(path), nil); answer.Code() == "unauthorized" {
				t.Errorf("%s, but is described as public", answer)
			}
			continue
		}
		s.call(t, s.visitor, fill.Replace(route), nil, 401)
		if operation.at("responses", "403").value != nil {
			other := s.wren.Client
			if strings.HasPrefix(path, "/api/operator/") {
				other = s.visitor.Bearer(s.streamsToken)
			}
			s.call(t, other, fill.Replace(route), nil, 403)
		}
	}
}

func (s scene) sockets(t *testing.T, updates *channel) {
	secret, err := token.ReadSecret(filepath.Join(s.system.Data, "secret"))
	if err != nil {
		t.Fatal(err)
	}
	channels := map[string]*channel{"updates": updates}
	open := func(name string, c apitest.Client, frames ...any) {
		channels[name] = dial(t, s.asyncAPI, name, c, "wren", frames...)
	}
	authors := []string{"finch"}
	open("chirpsLive", s.wren.Client, JSON{"userIds": authors})
	open("chirpsHistory", s.visitor, JSON{"userIds": authors, "fromTime": time.Now().Add(-time.Hour)})
	open("lagomLive", s.visitor, JSON{"userIds": authors})
	open("lagomHistory", s.visitor, JSON{"userIds": authors, "fromTime": 0})
	open("feedLive", s.wren.Client)
	open("feedHistory", s.wren.Client)
	open("presence", s.wren.Client, JSON{"watch": []string{"wren", "finch"}})
	channels["presence"].read(t) // Wren is online now, so there is a beat.
	open("beats", s.visitor.Bearer(token.NewKeys(secret).Scoped(token.Member, time.Hour)))
	for _, log := range []string{"friend", "chirp", "like", "activity", "media"} {
		open(log+"Log", s.visitor.Bearer(s.streamsToken))
		batches := s.visitor.Bearer(s.streamsToken).Dial(t, "/api/streams/"+log+"?batches=true", nil)
		channels[log+"Log"].check(t, "send", apitest.Next[json.RawMessage](t, batches, 2)[1])
	}

	if opened, described := slices.Sorted(maps.Keys(channels)), s.asyncAPI.at("channels").keys(); !slices.Equal(opened, described) {
		t.Errorf("opened %v of %v", opened, described)
	}
	for _, ch := range channels {
		ch.readAll(t)
	}
}

func (s scene) outage(t *testing.T) {
	s.list(t, s.admin, "POST /api/operator/processes/kill/like")
	testenv.Eventually(t, "the gateway notices", func() bool { return s.visitor.Do("GET", "/api/status", nil).Status == 503 })
	s.call(t, s.visitor, "GET /api/status", nil, 503)
	s.call(t, s.wren.Client, "PUT /api/chirps/wren/"+uuid.NewString()+"/likes/wren", nil, 503)
	s.call(t, s.admin, "GET /api/operator/system", nil, 200)
	s.list(t, s.admin, "GET /api/operator/consumers")
}

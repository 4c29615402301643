package run_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/chirp"
	"github.com/chirper/chirper/services/friend"
	"github.com/chirper/chirper/services/like"
)

type object = map[string]string

func TestAServiceWritesAsItselfAndAsNobodyElse(t *testing.T) {
	t.Parallel()
	s := startSystem(t)
	s.join("friend", friend.New)
	s.join("like", like.New)
	s.join("chirp", chirp.New)
	envs := make(chan *kit.Env, 1)
	s.join("polls", func(ctx context.Context, env *kit.Env) (*kit.Service, error) { envs <- env; return polls(ctx, env) })
	env := <-envs
	post := func(path string, body object, result any) error {
		return env.Call(t.Context(), kit.Request{Method: "POST", Path: path, Body: body, IdempotencyKey: "one"}, result)
	}

	// Nobody else can take its id, before or after it has.
	s.Do("POST", "/api/users", object{"userId": "polls", "name": "A person", "password": "a password"}).Want(http.StatusCreated)
	claim := object{"userId": "~polls", "name": "Polls", "password": "a password"}
	s.Do("POST", "/api/users", claim).WantProblem(http.StatusBadRequest, "invalid_request")
	s.as("polls").Do("POST", "/api/users", claim).WantProblem(http.StatusBadRequest, "invalid_request")
	if err := post("/api/users", claim, nil); err != nil {
		t.Fatal(err)
	}
	s.Do("POST", "/api/login", claim).WantProblem(http.StatusUnauthorized, "wrong_password")
	s.as("polls").Do("POST", "/api/chirps/~polls", object{"message": "hi"}).WantProblem(http.StatusForbidden, "forbidden")

	var first, again struct{ UserID, UUID string }
	result := object{"message": "The owls have it"}
	if err := errors.Join(post("/api/chirps/~polls", result, &first), post("/api/chirps/~polls", result, &again)); err != nil {
		t.Fatal(err)
	}
	if first.UserID != "~polls" || again != first {
		t.Errorf("it posted %+v, and then %+v", first, again)
	}
	s.as("polls").Do("PUT", "/api/users/polls/friends/~polls", nil).Want(http.StatusOK)

	if err := post("/api/chirps/polls", result, nil); !kit.Forbidden.Is(err) {
		t.Errorf("posting as a person gave %v", err)
	}
	if err := post("/api/users", object{"userId": "~quiz", "name": "Quiz"}, nil); !kit.Invalid.Is(err) {
		t.Errorf("signing up as another service gave %v", err)
	}
	if err := post("/api/operator/verify", nil, nil); !kit.Unauthorized.Is(err) {
		t.Errorf("operating the system gave %v", err)
	}
}

func TestACallsTokenIsGoodForOneRouteAndOneMinute(t *testing.T) {
	t.Parallel()
	s := startSystem(t)
	s.join("polls", polls)
	const path = "/api/polls/~quiz"
	signed := func(method, path string, age time.Duration) string {
		return keys.Call("~quiz", httptest.NewRequest(method, path, nil), time.Now().Add(-age))
	}
	for _, client := range []kittest.Client{
		s.bearing(signed("GET", path, 0)),
		s.bearing(signed("DELETE", path+"2", 0)),
		s.bearing(signed("DELETE", path, 61*time.Second)),
		s.With("Cookie", "chirper_session="+signed("DELETE", path, 0)),
		s.bearing(keys.Scoped(token.Streams, time.Minute)),
		s.bearing(keys.Scoped(token.Operator, time.Minute)),
	} {
		client.Do("DELETE", path, nil).WantProblem(http.StatusUnauthorized, "unauthorized")
	}
	s.bearing(signed("GET", "/api/streams/polls", 0)).Do("GET", "/api/streams/polls", nil).WantProblem(http.StatusUnauthorized, "unauthorized")
	s.bearing(signed("DELETE", path, 0)).Do("DELETE", path, nil).Want(http.StatusNoContent)
}

func TestACallTriesEachGatewayAndNeedsAKeyToWrite(t *testing.T) {
	t.Parallel()
	s, dead := startSystem(t), httptest.NewServer(nil)
	s.join("polls", polls)
	dead.Close()
	env := &kit.Env{Name: "quiz", Keys: keys, Gateways: []string{dead.URL}}
	request := kit.Request{Method: "DELETE", Path: "/api/polls/~quiz", IdempotencyKey: "one"}
	if err := env.Call(t.Context(), request, nil); !kit.Unavailable.Is(err) {
		t.Errorf("with no gateway up, it gave %v", err)
	}
	env.Gateways = append(env.Gateways, s.URL)
	if err := env.Call(t.Context(), kit.Request{Method: request.Method, Path: request.Path}, nil); err == nil {
		t.Error("a write went without a key")
	}
	if err := env.Call(t.Context(), request, nil); err != nil {
		t.Error(err)
	}
	request.IdempotencyKey = "two"
	if err := env.Call(t.Context(), request, nil); !alreadyClosed.Is(err) {
		t.Errorf("a second write gave %v", err)
	}
}

package friend

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// Serials are times, so these tests count milliseconds from one.
const origin = 1_800_000_000_000

func started(n int64) sessionStarted { return sessionStarted{Serial: origin + n} }
func sessionOf(n int64) kit.Session  { return kit.Session{User: "wren", Serial: origin + n} }
func arrivingAt(n int64) arrival     { return arrival{now: time.UnixMilli(origin + n)} }

func ended(first, last int64, reason friendapi.Reason) friendapi.TokensEnded {
	return friendapi.TokensEnded{UserID: "wren", First: origin + first, Last: origin + last, Reason: reason, Until: sessionOf(last).Expires()}
}

func TestStartingSessions(t *testing.T) {
	const month = 30 * 24 * 3600 * 1000
	known := func(more ...eventstore.Payload) events { return append(events{created, passwordSet{"hash"}}, more...) }
	full, link := known(), resetRequested{Hash: resetCode("code").hash(), ExpiresAt: time.UnixMilli(origin + 100)}
	for n := range int64(maxSessions) {
		full = append(full, started(n))
	}
	replaced := events{passwordSet{"new"}, ended(-origin, 9, friendapi.PasswordChanged), started(10)}

	eventtest.Decisions(t, entity, eventtest.Cases[user, kit.Session]{
		"signing in":                    {Given: known(), When: signIn("hash", arrivingAt(5)), Then: events{started(5)}, Answer: sessionOf(5)},
		"with a clock that is behind":   {Given: known(started(9)), When: signIn("hash", arrivingAt(5)), Then: events{started(10)}, Answer: sessionOf(10)},
		"behind a revocation":           {Given: known(ended(0, 9, friendapi.SignedOut)), When: signIn("hash", arrivingAt(5)), Then: events{started(10)}, Answer: sessionOf(10)},
		"one too many ends the oldest":  {Given: full, When: signIn("hash", arrivingAt(99)), Then: events{ended(0, 0, friendapi.SignedOut), started(99)}, Answer: sessionOf(99)},
		"expired sessions don't count":  {Given: full, When: signIn("hash", arrivingAt(month+99)), Then: events{started(month + 99)}, Answer: sessionOf(month + 99)},
		"a new password":                {Given: known(started(1)), When: changePassword("hash", "new", arrivingAt(9)), Then: replaced, Answer: sessionOf(10)},
		"a new password, a clock ahead": {Given: known(started(9)), When: changePassword("hash", "new", arrivingAt(1)), Then: replaced, Answer: sessionOf(10)},
		"a reset":                       {Given: known(link), When: resetPassword("code", "new", arrivingAt(9)), Then: replaced, Answer: sessionOf(10)},
	})

	state := func(given events) (u user) {
		for _, e := range given {
			u = apply(u, e)
		}
		return u
	}
	for name, c := range map[string]struct {
		given  events
		decide eventstore.Decision[user, kit.Session]
		want   error
	}{
		"a sign-in that lost a race with a new password": {known(passwordSet{"new"}), signIn("hash", arrivingAt(5)), errWrongPassword},
		"a change that lost one":                         {known(passwordSet{"new"}), changePassword("hash", "other", arrivingAt(5)), errWrongPassword},
		"a link that has expired":                        {known(link), resetPassword("code", "new", arrivingAt(100)), errInvalidCode},
		"a link from before a new password":              {known(link, passwordSet{"new"}), resetPassword("code", "other", arrivingAt(5)), errInvalidCode},
	} {
		if _, _, err := c.decide(state(c.given)); !errors.Is(err, c.want) {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestEndingSessions(t *testing.T) {
	const out = friendapi.SignedOut
	three := events{created, started(10), started(20), started(30)}
	eventtest.Decisions(t, entity, eventtest.Cases[user, bool]{
		"one in the middle":   {Given: three, When: endSession(sessionOf(10), origin+20), Then: events{ended(11, 29, out)}, Answer: true},
		"beside an ended one": {Given: append(three[:4:4], ended(11, 29, out)), When: endSession(sessionOf(10), origin+30), Then: events{ended(11, 30, out)}, Answer: true},
		"the oldest":          {Given: three, When: endSession(sessionOf(10), origin+10), Then: events{ended(10, 19, out)}, Answer: true},
		"one that is unknown": {Given: three, When: endSession(sessionOf(10), origin+25)},
		"one's own, unlisted": {Given: three, When: endSession(sessionOf(25), origin+25), Then: events{ended(25, 25, out)}, Answer: true},
		"all the others": {
			Given: three, When: endOtherSessions(sessionOf(20), time.UnixMilli(origin+40)),
			Then: events{ended(-origin, 19, out), ended(21, 40, out)}, Answer: true,
		},
	})
}

// startWithWren hashes cheaply. No gateway is in front, so ended tokens pass, as they do for a moment anyway.
func startWithWren(t *testing.T) (*kittest.Server, func(password string) kittest.Response) {
	usual := currentCost
	t.Cleanup(func() { currentCost = usual })
	currentCost = cost{kibibytes: 8, passes: 1}
	server := kittest.Start(t, "friend", New)
	server.Do("POST", "/api/users", account{UserID: "wren", Name: "Wren", Password: "open sesame"}).Want(201)
	return server, func(password string) kittest.Response {
		return server.With("User-Agent", strings.Repeat("é", 300)).Do("POST", "/api/login", account{UserID: "wren", Password: password})
	}
}

func tokenIn(response kittest.Response) string {
	var body struct{ Token string }
	response.Want(200).Decode(&body)
	return "Bearer " + body.Token
}

type fields = map[string]any

func TestSessionsAreListedAndBounded(t *testing.T) {
	server, signIn := startWithWren(t)
	for range maxSessions + 5 {
		signIn("open sesame").Want(200)
	}
	wren, list := server.With("Authorization", tokenIn(signIn("open sesame"))), []sessionResponse{}
	wren.Get("/api/users/wren/sessions", &list)
	if len(list) != maxSessions || !list[0].Current || list[1].Current || list[1].UserAgent != strings.Repeat("é", 250) {
		t.Fatalf("%d sessions, the first two %+v", len(list), list[:2])
	}
	server.As("finch").Do("DELETE", "/api/users/wren/sessions/"+list[1].ID, nil).WantProblem(403, "forbidden")
	wren.Do("DELETE", "/api/users/wren/sessions", nil).Want(204)
	if wren.Get("/api/users/wren/sessions", &list); len(list) != 1 || !list[0].Current {
		t.Errorf("the sessions are %+v", list)
	}
}

func TestAWrongCurrentPasswordCountsAsAFailedSignIn(t *testing.T) {
	server, signIn := startWithWren(t)
	wren := server.With("Authorization", tokenIn(signIn("open sesame")))
	for i := range 10 {
		wren.Do("PUT", "/api/users/wren/password", fields{"current": fmt.Sprint("guess ", i), "password": "open barley"}).WantProblem(401, "wrong_password")
	}
	signIn("open sesame").WantProblem(429, "rate_limited")
}

func TestARepeatedChangeOfPasswordLocksNobodyOut(t *testing.T) {
	const route = "/api/users/wren/password"
	server, signIn := startWithWren(t)
	old, change := server.With("Authorization", tokenIn(signIn("open sesame"))), fields{"current": "open sesame", "password": "open barley"}
	first := tokenIn(old.With("Idempotency-Key", "k").Do("PUT", route, change))
	withNewCookie := server.With("Authorization", first).With("Idempotency-Key", "k")
	for range 4 { // More repeats than there may be failed sign-ins.
		for name, c := range map[string]kittest.Client{"with its key": old.With("Idempotency-Key", "k"), "with none": old, "with the new cookie": withNewCookie} {
			if tokenIn(c.Do("PUT", route, change)) != first {
				t.Errorf("a repeat %s got another session", name)
			}
		}
	}
	if old.Do("PUT", route, change).Header.Get("Chirper-Offset") == "" {
		t.Error("a repeat has no offset, so its gateway would not wait for the revocation")
	}
	other := fields{"current": "open barley", "password": "open wheat"}
	withNewCookie.Do("PUT", route, other).WantProblem(422, "idempotency_key_reused")
	old.Do("PUT", route, other).WantProblem(401, "unauthorized")
	signIn("open barley").Want(200)
}

func TestAResetLinkWorksOnce(t *testing.T) {
	server, signIn := startWithWren(t)
	operator := httptest.NewServer(server.Service.Operator)
	defer operator.Close()
	link := func() string {
		var made struct{ Link string }
		kittest.NewClient(t, operator.URL).Do("POST", "/api/operator/users/wren/reset", nil).Want(200).Decode(&made)
		return made.Link
	}
	reset := func(key, code, password string) kittest.Response {
		return server.With("Idempotency-Key", key).Do("POST", "/api/password-reset", fields{"code": code, "password": password})
	}
	replaced, good := link(), link()
	for _, bad := range []string{"", "#", "nonsense", replaced, good[:len(good)-1]} {
		reset("a", bad, "open barley").WantProblem(400, "invalid_reset_code")
	}
	reset("a", good, "short").WantProblem(400, "invalid_request")
	signIn("open sesame").Want(200)

	first := tokenIn(reset("a", " "+strings.ToLower(good)+"\n", "open barley"))
	if tokenIn(reset("a", good, "open barley")) != first {
		t.Error("a repeat got another session")
	}
	reset("a", good, "open wheat").WantProblem(422, "idempotency_key_reused")
	reset("b", good, "open wheat").WantProblem(400, "invalid_reset_code")
	signIn("open sesame").WantProblem(401, "wrong_password")
	signIn("open barley").Want(200)
}

func TestAFieldThatBelongsToAnotherRouteIsRefused(t *testing.T) {
	server, _ := startWithWren(t)
	wren := server.As("wren")
	for route, response := range map[string]kittest.Response{
		"PUT /api/users/{id}/password":       wren.Do("PATCH", "/api/users/wren", fields{"bio": "sings", "Password": "open barley"}),
		"/api/users/{id}/friends/{friendId}": wren.Do("PATCH", "/api/users/wren", fields{"bio": "sings", "friends": []string{"finch"}}),
		"PATCH /api/users/{id}":              server.Do("POST", "/api/users", fields{"userId": "finch", "name": "Finch", "password": "open sesame", "bio": "sings"}),
	} {
		if response.WantProblem(400, "invalid_request"); !strings.Contains(response.String(), route) {
			t.Errorf("%s doesn't name %s", response, route)
		}
	}
	var whole fields
	if wren.Get("/api/users/wren", &whole); whole["bio"] != "" {
		t.Errorf("a refused request left %v", whole)
	}
	whole["colour"], whole["password"] = "brown", ""
	wren.Do("PATCH", "/api/users/wren", whole).Want(200)
}

package api_test

import (
	"net/http"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
)

func TestLagomsClientsNeedNoPasswordWithClassic(t *testing.T) {
	system := systemtest.Start(t, "--no-seed", "--classic", "--write-rate", "0.01")
	c := apitest.New(system.URL)
	c.Retry(t, "POST", "/api/users", JSON{"userId": "wren", "name": "Test Wren"}).Want(t, 201)
	c.Retry(t, "POST", "/api/users", JSON{"userId": "finch", "name": "Test Finch", "friends": []string{}}).Want(t, 201)
	c.Retry(t, "POST", "/api/users/finch/friends", JSON{"friendId": "wren"}).Want(t, 200)
	chirp := apitest.As[Chirp](t, c.Retry(t, "POST", "/api/chirps/live/wren", JSON{"userId": "wren", "message": "hello"}).Want(t, 201))
	c.Retry(t, "PUT", chirp.Path()+"/likes/finch", nil).Want(t, 200)

	seen := apitest.Next[Chirp](t, c.Dial(t, "/api/activity/finch/live", nil), 1)[0]
	equal(t, "the feed", []any{seen.Message, seen.Likes}, []any{"hello", 1})

	c.Retry(t, "PUT", chirp.Path()+"/reposts/finch", nil).Want(t, 204)

	for _, password := range []string{"", apitest.Password} {
		c.Retry(t, "POST", "/api/login", JSON{"userId": "wren", "password": password}).WantProblem(t, 401, "wrong_password")
	}
	_, answer := c.TryDial(t, "/api/streams/friend")
	answer.WantProblem(t, 401, "unauthorized")

	rebound, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, system.URL+"/api/activity/finch/feed", nil)
	rebound.Host = "another.example"
	res, err := http.DefaultClient.Do(rebound)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	equal(t, "a request under another site's name", res.StatusCode, 403)
}

package replicas_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func awaitAccount(t *testing.T, system *System, id, state string, waitingFor ...string) {
	t.Helper()
	operator := apitest.New(system.URL).Bearer(system.Token(t, "operator"))
	testenv.Eventually(t, id+" is "+state+" and waits for "+strings.Join(waitingFor, ", "), func() bool {
		var account struct {
			State      string
			WaitingFor []string
		}
		err := json.Unmarshal(operator.Do("GET", "/api/operator/users/"+id, nil).Body, &account)
		return err == nil && account.State == state && slices.Equal(account.WaitingFor, waitingFor)
	})
}

func TestAnErasureWaitsForAServiceThatIsDown(t *testing.T) {
	systems.Each(t, func(t *testing.T, system *System) {
		anyone := apitest.New(system.URL)
		wren, finch := anyone.SignUp(t, testenv.Unique("wren_")), anyone.SignUp(t, testenv.Unique("finch_"))
		wren.Follow(t, finch.ID)
		finch.Follow(t, wren.ID)
		chirp := finch.Post(t, "Who is up?")
		wren.Like(t, chirp)
		reply := apitest.JSON{"message": "I am.", "replyTo": apitest.JSON{"userId": finch.ID, "uuid": chirp.UUID}}
		wren.Retry(t, "POST", "/api/chirps/"+wren.ID, reply).Want(t, http.StatusCreated)
		wren.Retry(t, "PUT", chirp.Path()+"/reposts/"+wren.ID, nil).Want(t, http.StatusNoContent)

		t.Cleanup(func() { system.MustRun(t, "start", "like") })
		system.MustRun(t, "kill", "like")
		system.MustRun(t, "users", "erase", "@"+strings.ToUpper(wren.ID)+"\r\n")
		system.MustRun(t, "kill", "chirp/1") // in the midst of its part
		system.MustRun(t, "kill", "friend")  // and the saga itself
		system.MustRun(t, "start", "friend")
		awaitAccount(t, system, wren.ID, "erasing", "like")
		want := `{"userId":"` + wren.ID + `","state":"erasing","waitingFor":["like"]}` + "\n"
		if got := system.MustRun(t, "users", "show", wren.ID, "--json"); got != want || strings.Contains(system.MustRun(t, "users", "erased"), wren.ID) {
			t.Errorf("users show says %s, or users erased has the id already", got)
		}
		system.MustRun(t, "start", "chirp")
		system.MustRun(t, "start", "like")
		awaitAccount(t, system, wren.ID, "erased")

		// Nothing more is waited for: "erased" says that every copy is right.
		type counts struct{ Likes, Replies, Reposts int }
		if got := apitest.Get[counts](t, finch.Client, chirp.Path()); got != (counts{}) {
			t.Errorf("finch's chirp has %+v", got)
		}
		if got := apitest.Get[[]counts](t, finch.Client, "/api/activity/"+finch.ID+"/feed"); !slices.Equal(got, []counts{{}}) {
			t.Errorf("finch's feed has %+v", got)
		}
		if got := apitest.Get[apitest.Profile](t, finch.Client, "/api/users/"+finch.ID); got.FollowerCount != 0 || len(got.Friends) > 0 {
			t.Errorf("finch is %+v", got)
		}
		if erased := system.MustRun(t, "users", "erased"); !strings.Contains(erased, wren.ID+"\n") {
			t.Errorf("users erased says %q", erased)
		}
		account := apitest.JSON{"userId": wren.ID, "name": "Another", "password": apitest.Password, "reactivate": true}
		anyone.Retry(t, "POST", "/api/users", account).WantProblem(t, http.StatusConflict, "user_exists")
		anyone.Retry(t, "POST", "/api/login", account).WantProblem(t, http.StatusUnauthorized, "wrong_password")
	})
}

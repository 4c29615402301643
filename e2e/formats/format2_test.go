package formats_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

const (
	rootUUID        = "00000000-0000-4000-8000-000000000002"
	changedPassword = "a changed password"
)

func hasFormat2(sample string) bool {
	answers, _ := os.ReadFile(filepath.Join(sample, "answers.json")) // wantWhole fails without it.
	return strings.Contains(string(answers), rootUUID)
}

// addFormat2 stores what format 1 could not: conversations, pictures, timers, and accounts in every state.
func addFormat2(t *testing.T, system *systemtest.System) {
	signUp := func(id string) apitest.User { return apitest.New(system.URL).SignUp(t, id) }
	lark, heron := signUp("lark"), signUp("heron")
	root := apitest.As[apitest.Chirp](t, lark.Retry(t, "POST", "/api/chirps/lark", JSON{"uuid": rootUUID, "message": "Who is up?"}).Want(t, http.StatusCreated))
	reply := func(u apitest.User) {
		u.Retry(t, "POST", "/api/chirps/"+u.ID, JSON{"message": u.ID + " is", "replyTo": JSON{"userId": "lark", "uuid": rootUUID}}).Want(t, http.StatusCreated)
	}
	lark.Follow(t, "heron")
	reply(heron)
	heron.Retry(t, "PUT", root.Path()+"/reposts/heron", nil).Want(t, http.StatusNoContent)
	heron.PostPicture(t, heron.Upload(t))
	heron.Retry(t, "PATCH", "/api/users/heron", JSON{"avatar": heron.Upload(t).Ticket}).Want(t, http.StatusOK)
	heron.Retry(t, "PUT", "/api/users/heron/password", JSON{"current": apitest.Password, "password": changedPassword}).Want(t, http.StatusOK)

	swift := signUp("swift")
	schedule := func(message string, wait time.Duration) (path string) {
		path = "/api/scheduled/swift/" + uuid.NewString()
		swift.Retry(t, "PUT", path, JSON{"message": message, "at": time.Now().Add(wait)}).Want(t, http.StatusOK)
		return path
	}
	swift.Retry(t, "DELETE", schedule("cancelled", time.Hour), nil).Want(t, http.StatusNoContent)
	schedule("posted", 0)
	schedule("waiting", 300*24*time.Hour)

	others := map[string]apitest.User{}
	for _, id := range []string{"blocked", "muted", "suspended", "deactivated", "erased"} {
		others[id] = signUp(id)
		reply(others[id])
	}
	lark.Retry(t, "PUT", "/api/users/lark/blocks/blocked", nil).Want(t, http.StatusNoContent)
	lark.Retry(t, "PUT", "/api/users/lark/mutes/muted", nil).Want(t, http.StatusNoContent)
	others["muted"].Retry(t, "POST", "/api/logout", nil).Want(t, http.StatusNoContent)
	others["deactivated"].Retry(t, "DELETE", "/api/users/deactivated", JSON{"password": apitest.Password}).Want(t, http.StatusAccepted)
	system.MustRun(t, "users", "reset", "blocked")
	system.MustRun(t, "users", "suspend", "suspended")
	system.MustRun(t, "users", "erase", "erased")
	operator := apitest.New(system.URL).Bearer(system.Token(t, "operator"))
	testenv.Eventually(t, "the erasure ends, and the timer fires", func() bool {
		return apitest.Get[struct{ State string }](t, operator, "/api/operator/users/erased").State == "erased" &&
			len(apitest.Get[[]any](t, swift.Client, "/api/scheduled/swift")) == 1
	})
	system.MustRun(t, "verify")
}

// format2Answers returns what the API shows of that. It leaves out tokens, which are made for each response.
func format2Answers(t *testing.T, system *systemtest.System) map[string]any {
	all, anyone := map[string]any{}, apitest.New(system.URL)
	lark := anyone.SignIn(t, "lark", apitest.Password)
	anyone.SignIn(t, "heron", changedPassword)
	for _, path := range []string{
		"/api/chirps/lark/" + rootUUID, "/api/chirps/lark/" + rootUUID + "/replies", "/api/activity/lark/feed?include=reposts",
		"/api/users/lark/blocks", "/api/users/lark/mutes", "/api/avatars?users=heron",
	} {
		all[path] = withoutLikeTokens(apitest.Get[any](t, lark.Client, path))
	}
	operator := anyone.Bearer(system.Token(t, "operator"))
	for _, id := range []string{"suspended", "deactivated", "erased"} {
		all["the account "+id] = apitest.Get[any](t, operator, "/api/operator/users/"+id)
	}
	picture := apitest.Get[[]struct{ Media []struct{ URL string } }](t, anyone, "/api/chirps/heron")[0].Media[0]
	all["the picture's hash"] = fmt.Sprintf("%x", sha256.Sum256(anyone.Retry(t, "GET", picture.URL, nil).Want(t, http.StatusOK).Body))

	// The chirp that waits is posted once the sample is old enough.
	swift := anyone.SignIn(t, "swift", apitest.Password)
	testenv.Eventually(t, "swift has two chirps, scheduled or posted", func() bool {
		return len(apitest.Get[[]any](t, swift.Client, "/api/scheduled/swift"))+len(apitest.Get[[]any](t, swift.Client, "/api/chirps/swift")) == 2
	})
	return all
}

func withoutLikeTokens(answer any) any {
	switch answer := answer.(type) {
	case map[string]any:
		delete(answer, "likeToken")
	case []any:
		for _, item := range answer {
			withoutLikeTokens(item)
		}
	}
	return answer
}

package friend

import (
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/kit"
)

type poster func(path, id, password string) (status int)

// onOneCore runs a test on a service that hashes one cheap password at a time, and has the users wren and
// finch. Its requests all come from one address. Those that need a hash wait until resume is called.
func onOneCore(t *testing.T, test func(t *testing.T, post poster, resume func())) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	defer func(usual cost) { currentCost = usual }(currentCost)
	currentCost = cost{kibibytes: 8, passes: 1}
	synctest.Test(t, func(t *testing.T) {
		s := new(service)
		running, err := s.open(t.Context(), &kit.Env{Name: "friend", Store: memory.New(), Keys: kit.NewKeys(nil)})
		if err != nil {
			t.Fatal(err)
		}
		defer running.Log.Close()
		defer s.hasher.idle.Stop()
		post := func(path, id, password string) int {
			w, body := httptest.NewRecorder(), `{"userId":"`+id+`","name":"A bird","password":"`+password+`"}`
			running.Routes.ServeHTTP(w, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
			return w.Code
		}
		post("/api/users", "wren", "open sesame")
		post("/api/users", "finch", "open sesame")
		resume, _ := s.hasher.cores.Take(t.Context(), 1)
		test(t, post, resume)
	})
}

func TestAFloodForOneAccountDoesNotKeepAnotherFromSigningIn(t *testing.T) {
	for name, path := range map[string]string{"of sign-ins": "/api/login", "of sign-ups": "/api/users"} {
		t.Run(name, func(t *testing.T) { onOneCore(t, flood(path)) })
	}
}

func flood(path string) func(*testing.T, poster, func()) {
	return func(t *testing.T, post poster, resume func()) {
		var all sync.WaitGroup
		for range maxWaitingHashes + 44 {
			all.Go(func() { post(path, "wren", "open sesame") })
		}
		synctest.Wait()
		all.Go(func() {
			if status := post("/api/login", "finch", "open sesame"); status != http.StatusOK {
				t.Errorf("the sign-in got %d", status)
			}
		})
		synctest.Wait()
		resume()
		all.Wait()
	}
}

func TestOfGuessesThatArriveTogetherOnlyTenAreChecked(t *testing.T) {
	onOneCore(t, func(t *testing.T, post poster, resume func()) {
		var all sync.WaitGroup
		var checked atomic.Int32
		guess := func(password string) {
			if post("/api/login", "wren", password) != http.StatusTooManyRequests {
				checked.Add(1)
			}
		}
		for range 200 {
			all.Go(func() { guess("not the password") })
		}
		synctest.Wait()
		all.Go(func() { guess("open sesame") })
		synctest.Wait()
		resume()
		if all.Wait(); checked.Load() != 10 {
			t.Errorf("%d guesses were checked", checked.Load())
		}
	})
}

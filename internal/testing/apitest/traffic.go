package apitest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/testing/testenv"
)

// Traffic is users who post, like, follow and read without a break, and never try again.
type Traffic struct {
	stop    func()
	eased   atomic.Bool
	mu      sync.Mutex
	rounds  int
	posts   map[string]Response // by message
	liked   []Chirp
	refused []Response
}

// StartTraffic runs until Stop is called or the test ends.
func StartTraffic(t testing.TB, users ...User) *Traffic {
	tr := &Traffic{posts: map[string]Response{}}
	done := make(chan struct{})
	var all sync.WaitGroup
	for i, user := range users {
		user.written = new(sync.Map)
		user.Client = user.With("Chirper-After", "")
		all.Go(func() {
			for round, last := 0, time.Now(); ; {
				select {
				case <-done:
					return
				case <-time.After(20 * time.Millisecond):
				}
				if !tr.eased.Load() || time.Since(last) >= time.Second {
					tr.round(user, users[(i+1)%len(users)].ID, round)
					round, last = round+1, time.Now()
				}
			}
		})
	}
	tr.stop = sync.OnceFunc(func() { close(done); all.Wait() })
	t.Cleanup(tr.stop)
	return tr
}

func (tr *Traffic) round(u User, other string, round int) {
	message := fmt.Sprintf("%s for @%s", uuid.NewString(), other)
	post := u.Do(http.MethodPost, "/api/chirps/"+u.ID, JSON{"message": message})
	follow := []string{http.MethodPut, http.MethodDelete}[round%2]
	responses := []Response{post, u.Do(follow, "/api/users/"+u.ID+"/friends/"+other, nil), u.Do(http.MethodGet, "/api/activity/"+u.ID+"/feed?limit=3", nil)}
	var chirp Chirp
	var like Response
	if post.Status == http.StatusCreated && json.Unmarshal(post.Body, &chirp) == nil {
		like = u.Do(http.MethodPut, chirp.Path()+"/likes/"+u.ID, nil)
		responses = append(responses, like)
	}

	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.posts[message] = post
	if like.Status == http.StatusOK {
		tr.liked = append(tr.liked, chirp)
	}
	before := len(tr.refused)
	for _, a := range responses {
		if a.Status/100 != 2 {
			tr.refused = append(tr.refused, a)
		}
	}
	if len(tr.refused) == before {
		tr.rounds++
	}
}

// Flow waits until some more rounds have gone through with no failure.
func (tr *Traffic) Flow(t testing.TB) {
	t.Helper()
	rounds := func() int {
		tr.mu.Lock()
		defer tr.mu.Unlock()
		return tr.rounds
	}
	target := rounds() + 12
	testenv.Eventually(t, "traffic flows", func() bool { return rounds() >= target })
}

// Ease slows each user to a round a second during a long wait. At full speed, traffic takes all the
// processor time that it can get, from what the test waits for and from the suites that run beside it.
func (tr *Traffic) Ease(wait func()) {
	tr.eased.Store(true)
	defer tr.eased.Store(false)
	wait()
}

// Stop ends the traffic, and returns the requests that failed.
func (tr *Traffic) Stop() []Response {
	tr.stop()
	return tr.refused
}

// Check holds the stopped traffic against the text of the chirp and like logs. What was acknowledged
// must be there once, what was refused never, and what has an unknown outcome once at most.
func (tr *Traffic) Check(t testing.TB, chirpLog, likeLog string) {
	t.Helper()
	for message, response := range tr.posts {
		times, unknown := strings.Count(chirpLog, message), response.Status == 0 || response.Code() == "outcome_unknown"
		if acknowledged := response.Status == http.StatusCreated; times > 1 || !unknown && acknowledged != (times == 1) {
			t.Errorf("%s, and the log has it %d times", response, times)
		}
	}
	for _, chirp := range tr.liked {
		if times := strings.Count(likeLog, `"uuid":"`+chirp.UUID+`"`); times != 1 {
			t.Errorf("a like of %s was acknowledged, and the log has it %d times", chirp.Path(), times)
		}
	}
}

package clients

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/problem"
)

func TestASystemThatRefusesLikesForEverHasNotRecovered(t *testing.T) {
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	var refusals atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.URL.Path, "/likes/") {
			return
		}
		if refusals.Add(1) > int32(2*len(birds)) {
			giveUp()
		}
		problem.Write(w, problem.New(problem.Unavailable, "no"))
	}))
	defer server.Close()
	if err := NewCrowd(NewAPI([]string{server.URL}, time.Now()), 1, "run", nil).Resume(ctx); err == nil || !strings.Contains(err.Error(), "does not succeed") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyLeaversMayDifferBetweenRepeats(t *testing.T) {
	first := digestOf([]byte(`{"friends":["wren_a","leaver7_a","lark_a"]}`))
	if digestOf([]byte(`{"friends":["wren_a","lark_a"]}`)) != first {
		t.Error("a leaver who is hidden makes it another response")
	}
	if digestOf([]byte(`{"friends":["wren_a","leaver7_a"]}`)) == first {
		t.Error("a friend who is missing makes no difference")
	}
}

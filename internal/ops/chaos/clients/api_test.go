package clients

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
	"github.com/chirper/chirper/internal/problem"
)

func TestWhatFollowsFromATry(t *testing.T) {
	const hangUp = "hang up"
	for name, test := range map[string]struct {
		answers []string
		want    history.Outcome
	}{
		"a conflict":        {[]string{problem.UserExists}, history.Rejected},
		"unavailable":       {[]string{problem.Unavailable}, history.Refused},
		"rate limited":      {[]string{problem.RateLimited}, history.Refused},
		"outcome unknown":   {[]string{problem.OutcomeUnknown}, history.Unknown},
		"an internal error": {[]string{problem.Internal}, history.Unknown},
		"no response":       {[]string{hangUp, hangUp}, history.Unknown},
		// The transport sends it again unasked, and the refusal is only of the second arrival.
		"a refusal after a kept connection broke": {[]string{hangUp, problem.Unavailable}, history.Unknown},
	} {
		t.Run(name, func(t *testing.T) {
			answers := make(chan string, 2)
			for _, into := range test.answers {
				answers <- into
			}
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Method == http.MethodGet {
					return
				}
				if into := <-answers; into == hangUp {
					panic(http.ErrAbortHandler)
				} else {
					problem.Write(w, problem.New(into, "no"))
				}
			}))
			defer server.Close()
			api := NewAPI([]string{server.URL}, time.Now())
			if err := api.Call(t.Context(), Request{Method: http.MethodGet}, nil); err != nil {
				t.Fatal(err)
			}
			if got := api.try(t.Context(), Request{Method: http.MethodPut, Header: map[string]string{"Idempotency-Key": "k"}}); got.Outcome != test.want {
				t.Errorf("got %+v, want %s", got.Try, test.want)
			}
		})
	}
}

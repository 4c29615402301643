package api_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// The file's name puts this test first, so that its sockets idle while all the others run.
func TestAFeedSocketThatIdledForMinutesGetsTheNextChirp(t *testing.T) {
	const twoMinutes = 8 // pings
	var wake []func()
	for _, store := range testenv.Stores() {
		s := newScene(t, systems.On(t, store))
		pings, frames := make(chan struct{}, 1000), make(chan string, 1)
		conn, _, err := websocket.Dial(t.Context(), s.URL+"/api/activity/"+s.finch.ID+"/live", &websocket.DialOptions{ //nolint:bodyclose // Dial has.
			HTTPHeader:     map[string][]string{"Authorization": {"Bearer " + s.finch.Token}},
			OnPingReceived: func(context.Context, []byte) bool { pings <- struct{}{}; return true },
		})
		if err != nil {
			t.Fatal(err)
		}
		go func() {
			defer conn.CloseNow()
			_, frame, err := conn.Read(t.Context())
			if err != nil {
				frame = []byte(err.Error())
			}
			frames <- string(frame)
		}()
		wake = append(wake, func() {
			for seen := 0; ; {
				select {
				case <-pings:
					if seen++; seen == twoMinutes {
						s.wren.Retry(t, "POST", "/api/chirps/"+s.wren.ID, apitest.JSON{"message": "good morning"})
					}
				case frame := <-frames:
					if !strings.Contains(frame, "good morning") {
						t.Errorf("on %s, after %d pings: %s", store, seen, frame)
					}
					return
				case <-time.After(testenv.Patience):
					t.Errorf("on %s, the socket is silent after %d pings", store, seen)
					return
				}
			}
		})
	}
	t.Parallel()
	var all sync.WaitGroup
	for _, wake := range wake {
		all.Go(wake)
	}
	all.Wait()
}

package faults_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestWithFriendDownAScheduledChirpIsPostedAndTheArchiveNamesIt(t *testing.T) {
	s := newScene(t, systems.On(t, "sqlite"))
	kill(t, s.System, "friend")

	chirp := s.wren.ID + "/" + uuid.NewString()
	s.wren.Retry(t, "PUT", "/api/scheduled/"+chirp, JSON{"message": "on time", "at": time.Now()}).Want(t, http.StatusOK)
	testenv.Eventually(t, "it is posted", func() bool { return s.anyone.Do("GET", "/api/chirps/"+chirp, nil).Status == http.StatusOK })

	for _, service := range apitest.Get[[]string](t, s.anyone, "/api/archive") {
		if share := s.wren.Do("GET", "/api/archive/"+service+"/"+s.wren.ID, nil); service == "friend" {
			wantContains(t, string(share.Want(t, http.StatusServiceUnavailable).Body), "friend")
		} else {
			share.Want(t, http.StatusOK)
		}
	}
}

package systemtest

import (
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// Traffic signs up a user in each of four partitions, sets them going, and waits until all is flowing.
func (s *System) Traffic(t testing.TB) *apitest.Traffic {
	t.Helper()
	var users []apitest.User
	for partition := range 4 {
		users = append(users, apitest.New(s.URL).SignUp(t, testenv.UniqueIn("bird_", partition)))
	}
	traffic := apitest.StartTraffic(t, users...)
	traffic.Flow(t)
	return traffic
}

// Audit lets traffic flow a little more and stops it. Nothing may be lost or doubled, and every read
// model must agree with the logs. It returns the requests that failed.
func (s *System) Audit(t testing.TB, traffic *apitest.Traffic) (failed []apitest.Response) {
	t.Helper()
	traffic.Flow(t)
	failed = traffic.Stop()
	traffic.Check(t, s.MustRun(t, "tail", "chirp", "--no-follow"), s.MustRun(t, "tail", "like", "--no-follow"))
	s.MustRun(t, "verify")
	return failed
}

// AwaitWhole waits until every service has a ready instance.
func (s *System) AwaitWhole(t testing.TB) {
	t.Helper()
	apitest.New(s.URL).Retry(t, "GET", "/api/status", nil)
}

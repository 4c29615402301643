package contracts_test

import (
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func (s scene) deletion(t *testing.T) {
	const account = "/api/operator/users/kite"
	kite := s.visitor.SignUp(t, "kite")
	kite.Post(t, "Soon erased.")
	kite.Upload(t)
	s.call(t, kite.Client, "DELETE /api/users/kite", JSON{"password": apitest.Password}, 202)
	s.call(t, s.admin, "POST "+account+"/suspend", nil, 200)
	s.call(t, s.admin, "POST "+account+"/unsuspend", nil, 200)
	s.call(t, s.admin, "POST "+account+"/erase?force=false", nil, 200)
	s.call(t, s.admin, "POST "+account+"/suspend", nil, 409)
	s.call(t, s.admin, "POST "+account+"/reset", nil, 409)
	s.call(t, s.admin, "POST "+account+"/unsuspend", nil, 409)
	for _, request := range []string{"GET /api/operator/users/dodo", "POST /api/operator/users/dodo/suspend", "POST /api/operator/users/dodo/unsuspend", "POST /api/operator/users/dodo/erase", "DELETE /api/operator/participants/dodo"} {
		s.call(t, s.admin, request, nil, 404)
	}
	testenv.Eventually(t, "kite is erased", func() bool {
		return apitest.As[struct{ State string }](t, s.call(t, s.admin, "GET "+account, nil, 200)).State == "erased"
	})
	s.list(t, s.admin, "GET /api/operator/erased?limit=1")
	s.list(t, s.admin, "GET /api/operator/participants")
}

// retire needs a participant that is down.
func (s scene) retire(t *testing.T) {
	testenv.Eventually(t, "friend notices", func() bool { return s.admin.Do("DELETE", "/api/operator/participants/like", nil).Status == 200 })
	s.list(t, s.admin, "DELETE /api/operator/participants/like")
}

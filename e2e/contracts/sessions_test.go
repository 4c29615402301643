package contracts_test

import (
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
)

func (s scene) sessions(t *testing.T) {
	const sessions, account = "/api/users/heron/sessions", "/api/operator/users/heron"
	signedIn := func(response apitest.Response) apitest.Client {
		return s.visitor.Bearer(apitest.As[struct{ Token string }](t, response).Token)
	}
	first := s.visitor.SignUp(t, "heron").Client
	s.call(t, first, "DELETE "+sessions, nil, 204)
	s.call(t, first, "DELETE "+sessions+"/none", nil, 404)
	second := signedIn(s.call(t, first, "PUT /api/users/heron/password", JSON{"current": apitest.Password, "password": "the second password"}, 200))
	s.call(t, first, "GET "+sessions, nil, 401)
	own := apitest.As[[]struct{ ID string }](t, s.call(t, second, "GET "+sessions, nil, 200))
	s.call(t, second, "DELETE "+sessions+"/"+own[0].ID, nil, 204)

	s.call(t, s.admin, "POST /api/operator/users/dodo/reset", nil, 404)
	s.call(t, s.admin, "POST "+account+"/reset", nil, 200)
	page, code, _ := strings.Cut(strings.TrimSpace(s.system.MustRun(t, "users", "reset", "heron")), "#")
	if page != s.system.URL+"/reset" {
		t.Errorf("the link leads to %s", page)
	}
	reset := JSON{"code": code, "password": apitest.Password}
	s.call(t, s.admin, "POST "+account+"/suspend", nil, 200)
	s.call(t, s.visitor, "POST /api/login", JSON{"userId": "heron", "password": "the second password"}, 403)
	s.call(t, s.visitor, "POST /api/password-reset", reset, 403)
	s.call(t, s.admin, "POST "+account+"/unsuspend", nil, 200)
	third := signedIn(s.call(t, s.visitor, "POST /api/password-reset", reset, 200))
	s.call(t, s.visitor, "POST /api/password-reset", reset, 400)
	s.call(t, third, "POST /api/logout", nil, 204)

	if _, secret, _ := strings.Cut(code, "-"); strings.Contains(s.system.Log()+s.system.MustRun(t, "export"), secret) {
		t.Error("the code is in a log")
	}
}

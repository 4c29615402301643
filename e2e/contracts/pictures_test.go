package contracts_test

import (
	"testing"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/testing/apitest"
)

func (s scene) pictures(t *testing.T) {
	finch := s.finch.Client
	s.call(t, finch, "POST /api/media/finch", "<svg/>", 415)
	p := apitest.As[apitest.Picture](t, s.call(t, finch, "POST /api/media/finch", apitest.PNG(), 201))
	s.call(t, finch, "PATCH /api/users/finch", JSON{"avatar": p.Ticket}, 200)
	s.call(t, finch, "POST /api/chirps/finch", JSON{"message": "@wren look", "media": []JSON{{"ticket": p.Ticket, "alt": "A field"}}}, 201)
	s.call(t, finch, "DELETE "+s.finch.PostPicture(t, p).Path(), nil, 200)
	s.call(t, s.wren.Client, "PATCH /api/users/wren", JSON{"avatar": p.Ticket}, 403)
	s.list(t, finch, "GET /api/avatars?users=finch,wren")
	s.call(t, finch, "PATCH /api/users/finch", JSON{"avatar": nil}, 200)

	missing := "/api/media/finch/" + uuid.NewString()
	for _, size := range []string{"", "/thumbnail"} {
		etag := s.call(t, finch, "GET "+p.URL+size, nil, 200).Header.Get("ETag")
		s.call(t, finch.With("If-None-Match", etag), "GET "+p.URL+size, nil, 304)
		s.call(t, finch, "GET "+missing+size, nil, 404)
	}
	s.call(t, s.admin, "GET "+p.URL+"/sealed/full", nil, 200)
	s.call(t, s.admin, "GET "+missing+"/sealed/full", nil, 404)
}

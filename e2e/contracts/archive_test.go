package contracts_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func (s scene) scheduled(t *testing.T) {
	wren, later := s.wren.Client, JSON{"message": "Good morning.", "at": time.Now().Add(time.Hour)}
	waiting, posted := "/api/scheduled/wren/"+uuid.NewString(), "/api/scheduled/wren/"+s.wren.Post(t, "Good night.").UUID
	s.call(t, wren, "PUT "+waiting, later, 200)
	s.list(t, wren, "GET /api/scheduled/wren")
	s.call(t, wren, "DELETE "+waiting, nil, 204)
	s.call(t, wren, "PUT "+posted, later, 409)
	s.call(t, wren, "DELETE "+posted, nil, 409)
}

// archives lets a new user leave a trace of each kind, and finds each in its section.
func (s scene) archives(t *testing.T) {
	lark := s.visitor.With("User-Agent", "a lark's phone").SignUp(t, "lark")
	s.visitor.SignUp(t, "cuckoo").Follow(t, "lark")
	s.visitor.SignUp(t, "hawk")
	lark.Follow(t, "finch")
	finchs := s.finch.Post(t, "A song to pass on.")
	lark.Like(t, finchs)
	s.call(t, lark.Client, "PUT "+finchs.Path()+"/reposts/lark", nil, 204)
	s.call(t, lark.Client, "POST /api/chirps/lark", JSON{"message": "A reply.", "replyTo": JSON{"userId": "finch", "uuid": finchs.UUID}}, 201)
	s.call(t, lark.Client, "PUT /api/scheduled/lark/"+uuid.NewString(), JSON{"message": "Still to come.", "at": time.Now().Add(time.Hour)}, 200)
	s.call(t, lark.Client, "PUT /api/users/lark/blocks/hawk", nil, 204)
	s.call(t, lark.Client, "PUT /api/users/lark/mutes/wren", nil, 204)
	testenv.Eventually(t, "a notification", func() bool { return len(lark.Notifications(t)) > 0 })

	sections := map[string]string{}
	for _, service := range apitest.As[[]string](t, s.call(t, s.visitor, "GET /api/archive", nil, 200)) {
		share := s.call(t, lark.Client, "GET /api/archive/"+service+"/lark", nil, 200)
		for name, content := range apitest.As[map[string]json.RawMessage](t, share) {
			sections[name] = string(content)
		}
		if strings.Contains(strings.ToLower(string(share.Body)), "hash\"") {
			t.Errorf("%s, which has a hash", share)
		}
	}
	for name, want := range map[string]string{
		"profile": `"finch"`, "sessions": "a lark's phone", "blocks": "hawk", "mutes": "wren", "followers": "cuckoo",
		"chirps": finchs.UUID, "scheduled": "Still to come.", "reposts": finchs.UUID, "likes": finchs.UUID, "notifications": "cuckoo",
	} {
		if !strings.Contains(sections[name], want) {
			t.Errorf("the section %s lacks %s: %s", name, want, sections[name])
		}
	}
}

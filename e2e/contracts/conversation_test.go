package contracts_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func (s scene) conversation(t *testing.T, updates *channel) {
	wren, finch := s.wren.Client, s.finch.Client
	root, nowhere := s.wren.Post(t, "Who is up?"), apitest.Chirp{UserID: "wren", UUID: uuid.NewString()}
	ref := func(c apitest.Chirp) JSON { return JSON{"userId": c.UserID, "uuid": c.UUID} }
	reply := func(to apitest.Chirp, status int) apitest.Response {
		return s.call(t, finch, "POST /api/chirps/finch", JSON{"message": "I am.", "replyTo": ref(to)}, status)
	}

	wish := JSON{"include": "reposts", "thread": ref(root)}
	updates.check(t, "receive", encode(wish))
	updates.Send(t, wish)
	testenv.Eventually(t, "the wish counts", func() bool { // The feed frame that answers it looks like any other.
		s.finch.Delete(t, apitest.As[apitest.Chirp](t, reply(root, 201)))
		for len(updates.frames) > 0 {
			updates.read(t)
		}
		return !updates.unseen["/components/messages/Reply"]
	})

	first := apitest.As[apitest.Chirp](t, reply(root, 201))
	second := apitest.As[apitest.Chirp](t, reply(first, 201))
	reply(nowhere, 404)
	s.list(t, wren, "GET "+root.Path()+"/replies?limit=1")
	s.call(t, s.admin, "DELETE "+first.Path(), nil, 200)
	s.call(t, wren, "GET "+second.Path()+"/thread?limit=1", nil, 200)
	s.call(t, wren, "GET "+nowhere.Path()+"/replies", nil, 404)
	s.call(t, wren, "GET "+nowhere.Path()+"/thread", nil, 404)

	s.call(t, finch, "PUT "+nowhere.Path()+"/reposts/finch", nil, 404)
	s.call(t, finch, "PUT "+root.Path()+"/reposts/finch", nil, 204)
	if feed := s.call(t, wren, "GET /api/activity/wren/feed?include=reposts", nil, 200); !strings.Contains(string(feed.Body), "repostedBy") {
		t.Errorf("%s, which has no repost", feed)
	}
	s.call(t, finch, "DELETE "+root.Path()+"/reposts/finch", nil, 204)
	s.finch.Delete(t, second)

	reply(root, 201)
	testenv.Eventually(t, "a notification of a reply", func() bool {
		return slices.ContainsFunc(s.wren.Notifications(t), func(n apitest.Notification) bool { return n.Kind == "reply" })
	})
	s.list(t, wren, "GET /api/activity/wren/notifications")
}

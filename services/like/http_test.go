package like

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/kit/kittest"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

func TestOnlyTheAuthorAndTheirFollowersMayLike(t *testing.T) {
	const path = "/api/chirps/wren/5f0c4e0e-7f0b-4c56-9d0e-0d5b7c1f2a3b/likes"
	s := kittest.Start(t, likeapi.Log, New, eventtest.NewLog(t, friendapi.Log))
	finch := s.As("finch")

	s.Do("PUT", path+"/finch", nil).WantProblem(http.StatusUnauthorized, "unauthorized")
	finch.Do("PUT", path+"/wren", nil).WantProblem(http.StatusForbidden, "forbidden")
	finch.Do("PUT", path+"/finch", nil).WantProblem(http.StatusForbidden, "friend_token_invalid")

	follower := finch.With("Friend-Token", s.Env.FriendToken("finch", "wren", time.Now()).Token)
	follower.Do("PUT", path+"/finch", nil).Want(http.StatusOK)
	s.As("wren").Do("PUT", path+"/wren", nil).Want(http.StatusOK)
	if likers := kittest.All[string](s.Client, path+"?limit=1"); !slices.Equal(likers, []string{"finch", "wren"}) {
		t.Errorf("the likers are %v", likers)
	}
}

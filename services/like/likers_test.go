package like

import (
	"testing"

	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/services/like/likeapi"
)

func TestLikersAreThoseWhoStillLike(t *testing.T) {
	log := eventtest.NewLog(t, likeapi.Log)
	model := newLikers(memory.New(), log)
	log.Run(model.projection)

	log.Given("wren/1", likeapi.ChirpLiked{LikerID: "finch"}, likeapi.ChirpLiked{LikerID: "robin"}, likeapi.ChirpUnliked{LikerID: "finch"})
	eventtest.Rows(t, model.table, "wren/1", map[string]bool{"robin": true})
}

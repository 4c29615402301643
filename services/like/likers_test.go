package like

import (
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/services/like/likeapi"
)

func TestLikersAreThoseWhoStillLike(t *testing.T) {
	ctx, store := t.Context(), testenv.SQLite(t)(t, "like")
	log, err := eventstore.OpenLog(ctx, store, eventstore.LogConfig{Name: likeapi.Log})
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	chirps, model := eventstore.NewEntities(log, entity), newLikers(store, log)
	go model.consumer.Run(ctx, nil)

	finch, robin := likeapi.Change{LikerID: "finch"}, likeapi.Change{LikerID: "robin"}
	for _, decide := range []eventstore.Decision[likes, int]{like(finch), like(robin), unlike(finch)} {
		if _, err := eventstore.Execute(ctx, chirps, eventstore.Command{Key: "wren/1"}, decide); err != nil {
			t.Fatal(err)
		}
	}
	testenv.Eventually(t, "the consumer catches up", func() bool { return model.consumer.Status(ctx).State == "running" })
	if rows, err := model.table.Scan(ctx, "wren/1", eventstore.Range{Limit: 9}); err != nil || len(rows) != 1 || rows[0].Sort != "robin" {
		t.Errorf("the likers are %v, %v", rows, err)
	}
}

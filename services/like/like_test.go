package like

import (
	"testing"

	"github.com/chirper/chirper/eventstore/eventtest"
	"github.com/chirper/chirper/services/like/likeapi"
)

type events = eventtest.Events

func TestLikes(t *testing.T) {
	finch := likeapi.Change{LikerID: "finch"}
	liked := func(liker string, likes int) likeapi.ChirpLiked {
		return likeapi.ChirpLiked{LikerID: liker, Likes: likes}
	}
	unliked := func(liker string, likes int) likeapi.ChirpUnliked { return likeapi.ChirpUnliked(liked(liker, likes)) }

	eventtest.Decisions(t, entity, eventtest.Cases[likes, int]{
		"a like carries the new total": {
			Given: events{liked("robin", 1)},
			When:  like(finch),
			Then:  events{liked("finch", 2)}, Answer: 2,
		},
		"a second like changes nothing": {
			Given: events{liked("finch", 1)},
			When:  like(finch), Answer: 1,
		},
		"an unlike carries the new total": {
			Given: events{liked("finch", 1), liked("robin", 2)},
			When:  unlike(finch),
			Then:  events{unliked("finch", 1)}, Answer: 1,
		},
		"an unlike of what was not liked changes nothing": {
			When: unlike(finch), Answer: 0,
		},
		"one can like again after an unlike": {
			Given: events{liked("finch", 1), unliked("finch", 0)},
			When:  like(finch),
			Then:  events{liked("finch", 1)}, Answer: 1,
		},
	})
}

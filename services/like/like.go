package like

import (
	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

// likes is the state of one chirp: who likes it.
type likes map[string]bool

var entity = eventstore.Entity[likes]{
	Events: []eventstore.Payload{likeapi.ChirpLiked{}, likeapi.ChirpUnliked{}, friendapi.DataErased{}},
	Apply:  apply,
}

func apply(l likes, event eventstore.Payload) likes {
	if l == nil {
		l = likes{}
	}
	switch e := event.(type) {
	case likeapi.ChirpLiked:
		l[e.LikerID] = true
	case likeapi.ChirpUnliked:
		delete(l, e.LikerID)
	}
	return l
}

// like answers with the number of likes.
func like(change likeapi.Change) eventstore.Decision[likes, int] {
	return func(l likes) (int, []eventstore.Payload, error) {
		if l[change.LikerID] {
			return len(l), nil, nil
		}
		change.Likes = len(l) + 1
		return change.Likes, []eventstore.Payload{likeapi.ChirpLiked(change)}, nil
	}
}

// unlike answers with the number of likes.
func unlike(change likeapi.Change) eventstore.Decision[likes, int] {
	return func(l likes) (int, []eventstore.Payload, error) {
		if !l[change.LikerID] {
			return len(l), nil, nil
		}
		change.Likes = len(l) - 1
		return change.Likes, []eventstore.Payload{likeapi.ChirpUnliked(change)}, nil
	}
}

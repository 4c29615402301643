package check

import (
	"strconv"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// An effect is what a write asks for, and what an event says was done.
type effect struct {
	kind               history.Kind
	user, target, text string
}

func effectAskedBy(op *history.Op) effect { return effect{op.Kind, op.User, op.Target, op.Text} }

// effectOf has no kind for an event that no user asks for.
func effectOf(e history.Event) effect {
	switch d := e.Data; e.Type {
	case "UserCreated":
		return effect{history.SignUp, d.UserID, "", d.Name}
	case "ProfileChanged":
		return effect{history.Edit, d.UserID, "", d.Name}
	case "FriendAdded":
		return effect{history.Follow, d.UserID, d.FriendID, ""}
	case "FriendRemoved":
		return effect{history.Unfollow, d.UserID, d.FriendID, ""}
	case "ChirpPosted":
		return effect{history.Post, d.UserID, "", d.Message}
	case "ChirpDeleted":
		return effect{history.Delete, d.UserID, e.Key, ""}
	case "ChirpLiked":
		return effect{history.Like, d.LikerID, e.Key, ""}
	case "ChirpUnliked":
		return effect{history.Unlike, d.LikerID, e.Key, ""}
	case "NotificationsRead":
		return effect{history.MarkRead, d.UserID, "", strconv.FormatInt(d.UpTo, 10)}
	}
	return effect{}
}

// cell identifies the value that an effect sets, such as whether a user likes a chirp.
func (e effect) cell() effect {
	switch e.kind {
	case history.Unfollow:
		e.kind = history.Follow
	case history.Unlike:
		e.kind = history.Like
	}
	e.text = ""
	return e
}

// isNoOp reports whether a cell's events up to an offset leave nothing for a write to do.
func isNoOp(want effect, cell []history.Event, offset int64) bool {
	var last history.Event
	for _, e := range cell {
		if e.Offset <= offset {
			last = e
		}
	}
	switch want.kind {
	case history.Follow, history.Like:
		return effectOf(last) == want
	case history.Unfollow, history.Unlike:
		return effectOf(last) == want || last.Type == ""
	case history.MarkRead:
		upTo, _ := strconv.ParseInt(want.text, 10, 64)
		return last.Data.UpTo >= upTo
	}
	return false
}

package check

import (
	"cmp"
	"strconv"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// An effect is what a write asks for, and what an event says was done.
type effect struct {
	kind               history.Kind
	user, target, text string
}

func effectAskedBy(op *history.Op) effect {
	if op.Kind == history.Schedule {
		return effect{op.Kind, op.User, op.Target, ""} // Its text is on no stream.
	}
	return effect{op.Kind, op.User, op.Target, op.Text}
}

// undoes has each write that takes another back.
var undoes = map[history.Kind]history.Kind{
	history.Unfollow: history.Follow, history.Unlike: history.Like, history.Unrepost: history.Repost,
	history.Unblock: history.Block, history.Unmute: history.Mute, history.Cancel: history.Schedule,
}

// effectOf has no kind for an event that no user asks for.
func effectOf(e history.Event) effect {
	switch d := e.Data; e.Type {
	case "UserCreated":
		return effect{history.SignUp, d.UserID, "", d.Name}
	case "ProfileChanged":
		return effect{history.Edit, d.UserID, "", d.Name}
	case "AvatarChanged":
		return effect{history.SetAvatar, d.UserID, "", d.PictureID}
	case "FriendAdded":
		return effect{history.Follow, d.UserID, d.FriendID, ""}
	case "FriendRemoved":
		return effect{history.Unfollow, d.UserID, d.FriendID, ""}
	case "ChirpPosted":
		return effect{history.Post, d.UserID, d.ReplyTo.Key(), d.Message}
	case "ChirpDeleted":
		return effect{history.Delete, d.UserID, e.Key, ""}
	case "ChirpLiked":
		return effect{history.Like, d.LikerID, e.Key, ""}
	case "ChirpUnliked":
		return effect{history.Unlike, d.LikerID, e.Key, ""}
	case "NotificationsRead":
		return effect{history.MarkRead, d.UserID, "", strconv.FormatInt(d.UpTo, 10)}
	case "ChirpReposted":
		return effect{history.Repost, d.ReposterID, e.Key, ""}
	case "ChirpUnreposted":
		return effect{history.Unrepost, d.ReposterID, e.Key, ""}
	case "UserBlocked":
		return effect{history.Block, d.UserID, d.OtherID, ""}
	case "UserUnblocked":
		return effect{history.Unblock, d.UserID, d.OtherID, ""}
	case "UserMuted":
		return effect{history.Mute, d.UserID, d.OtherID, ""}
	case "UserUnmuted":
		return effect{history.Unmute, d.UserID, d.OtherID, ""}
	case "ChirpScheduled":
		return effect{history.Schedule, d.UserID, e.Key, ""}
	case "ChirpUnscheduled":
		if !d.EraseAt.IsZero() { // Otherwise its timer has fired.
			return effect{history.Cancel, d.UserID, e.Key, ""}
		}
	}
	return effect{}
}

// isIn reports whether an event has an effect. One that was redacted fits any text: [Erasure] checks that it had to be.
func (e effect) isIn(event history.Event) bool {
	if isRedacted(event) {
		e.text = ""
	}
	return effectOf(event) == e
}

// cell identifies the value that an effect sets, such as whether a user likes a chirp.
func (e effect) cell() effect {
	e.kind, e.text = cmp.Or(undoes[e.kind], e.kind), ""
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
	case history.Follow, history.Like, history.Repost, history.Block, history.Mute:
		return effectOf(last) == want
	case history.MarkRead:
		upTo, _ := strconv.ParseInt(want.text, 10, 64)
		return last.Data.UpTo >= upTo
	}
	return undoes[want.kind] != "" && (effectOf(last) == want || last.Type == "")
}

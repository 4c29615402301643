package history

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Kind is what an operation asks for.
type Kind string

// The writes, each with what its Target and Text hold.
const (
	SignUp   Kind = "sign-up"   // Text: the name
	Edit     Kind = "edit"      // Text: the new name, and bio
	Follow   Kind = "follow"    // Target: a user
	Unfollow Kind = "unfollow"  // Target: a user
	Post     Kind = "post"      // Text: the message; Target: the chirp that it answers, if any
	Delete   Kind = "delete"    // Target: author/uuid
	Like     Kind = "like"      // Target: author/uuid
	Unlike   Kind = "unlike"    // Target: author/uuid
	MarkRead Kind = "mark-read" // Text: a notification's id

	Repost        Kind = "repost"   // Target: author/uuid
	Unrepost      Kind = "unrepost" // Target: author/uuid
	Block         Kind = "block"    // Target: a user
	Unblock       Kind = "unblock"  // Target: a user
	Mute          Kind = "mute"     // Target: a user
	Unmute        Kind = "unmute"   // Target: a user
	Schedule      Kind = "schedule" // Target: author/uuid; Text: the message
	Cancel        Kind = "cancel"   // Target: author/uuid
	Upload        Kind = "upload"
	SetAvatar     Kind = "set-avatar"     // Text: the picture's id
	DeleteAccount Kind = "delete-account" // Target: the session that asks, which it ends
)

// What starts, ends and uses a session. Target names the session. None of these has a key.
const (
	SignIn         Kind = "sign-in"
	Reactivate     Kind = "reactivate"
	SignOut        Kind = "sign-out"
	EndOthers      Kind = "end-other-sessions" // Text: the session that asks
	ChangePassword Kind = "change-password"
	UseSession     Kind = "use-session"
	ResetPassword  Kind = "reset-password"

	// These are the operator's.
	Suspend       Kind = "suspend"
	Unsuspend     Kind = "unsuspend"
	MakeResetLink Kind = "make-reset-link"
)

// The reads.
const (
	ReadUser          Kind = "read-user"
	ReadBack          Kind = "read-back" // Target: a chirp just posted; Text: the offset of that write
	ReadLikers        Kind = "read-likers"
	ReadFeed          Kind = "read-feed"
	ReadNotifications Kind = "read-notifications"
	ReadPresence      Kind = "read-presence"
	Search            Kind = "search"       // Text: the query
	ReadPicture       Kind = "read-picture" // Target: its URL; Text: the offsets to wait for
	ReadArchive       Kind = "read-archive" // Target: a service
)

// Lurker starts the id of the one account that stays signed in, and is not among a history's Users.
const Lurker = "lurker_"

// Service returns the name of the service that handles it.
func (k Kind) Service() string {
	switch k {
	case SignUp, Edit, Follow, Unfollow, ReadUser, Block, Unblock, Mute, Unmute, SetAvatar, DeleteAccount,
		SignIn, Reactivate, SignOut, EndOthers, ChangePassword, ResetPassword, Suspend, Unsuspend, MakeResetLink:
		return "friend"
	case Post, Delete, ReadBack, Repost, Unrepost, Schedule, Cancel:
		return "chirp"
	case Upload, ReadPicture:
		return "media"
	case Like, Unlike, ReadLikers:
		return "like"
	case ReadPresence:
		return "presence"
	case Search:
		return "search"
	default:
		return "activity"
	}
}

// An Outcome is what a client may conclude.
type Outcome string

// The first two are definite: a retry of the write must get the same one.
const (
	Done     Outcome = "done"     // 2xx
	Rejected Outcome = "rejected" // the entity said no: 404 or 409
	Refused  Outcome = "refused"  // it never arrived, or the system said that it did nothing
	Unknown  Outcome = "unknown"  // a timeout, a broken connection, outcome_unknown, or a repeat whose answer was erased
)

// Definite reports whether the outcome came from an entity or a read model.
func (o Outcome) Definite() bool { return o == Done || o == Rejected }

// An Op is one thing that a user wants, with every try at it. No two operations have the same Text,
// if they put it in an event.
type Op struct {
	ID     int    `json:"id"`
	Kind   Kind   `json:"kind"`
	User   string `json:"user"`
	Target string `json:"target,omitempty"`
	Text   string `json:"text,omitempty"`
	Key    string `json:"key,omitempty"` // the Idempotency-Key of a write

	At      time.Time `json:"at,omitzero"`       // for which a chirp is scheduled
	Picture string    `json:"picture,omitempty"` // the URL of the one that a post or a profile is to show
	Gateway int       `json:"gateway,omitempty"` // if it is for one alone
	Last    bool      `json:"last,omitempty"`    // it looks at the system after all has settled

	Tries []Try `json:"tries"`
}

// A Try is one request.
type Try struct {
	Start    time.Duration `json:"start"`
	End      time.Duration `json:"end"`
	Gateway  int           `json:"gateway"`
	Outcome  Outcome       `json:"outcome"`
	Status   int           `json:"status,omitempty"`
	Error    string        `json:"error,omitempty"`
	Offset   string        `json:"offset,omitempty"` // Chirper-Offset
	Trace    string        `json:"trace,omitempty"`
	Digest   uint64        `json:"digest,omitempty"` // of the body
	Response Response      `json:"answer,omitzero"`
}

// A Response is as much of a body as the checks need.
type Response struct {
	Name      string    `json:"name,omitempty"`
	Friends   []string  `json:"friends,omitempty"`
	UUID      string    `json:"uuid,omitempty"`
	Timestamp time.Time `json:"timestamp,omitzero"`
	Likes     int       `json:"likes,omitempty"`
	URL       string    `json:"url,omitempty"` // of an upload
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
	Missing   bool      `json:"missing,omitempty"` // a read-back that was not called stale lacked its chirp
}

// Result returns the first try with a definite outcome. Failing that, it returns one of unknown outcome,
// since a later refusal says nothing about an earlier try.
func (op *Op) Result() Try {
	i := slices.IndexFunc(op.Tries, func(t Try) bool { return t.Outcome.Definite() })
	if i < 0 {
		i = slices.IndexFunc(op.Tries, func(t Try) bool { return t.Outcome == Unknown })
	}
	return op.Tries[max(0, i)]
}

// Chirp returns the key of the chirp that it acts on. A post has one once a try has succeeded.
func (op *Op) Chirp() string {
	if op.Kind != Post {
		return op.Target
	}
	if i := slices.IndexFunc(op.Tries, func(t Try) bool { return t.Outcome == Done }); i >= 0 {
		return op.User + "/" + op.Tries[i].Response.UUID
	}
	return ""
}

// Start is when the first try began.
func (op *Op) Start() time.Duration { return op.Tries[0].Start }

func (op *Op) String() string {
	what := strings.TrimSpace(fmt.Sprintf("%s %s %s", op.User, op.Kind, op.Target))
	if op.Text != "" {
		what += fmt.Sprintf(" %q", op.Text)
	}
	return fmt.Sprintf("operation %d at %.2f s (%s)", op.ID, op.Start().Seconds(), what)
}

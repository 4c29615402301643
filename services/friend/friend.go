package friend

import (
	"net/http"
	"slices"
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// A profile is what anyone may know of a user.
type profile struct {
	UserID  string   `json:"userId"` // empty until they sign up
	Name    string   `json:"name"`
	Bio     string   `json:"bio"`
	Friends []string `json:"friends"` // in the order in which they were followed

	AvatarURL string `json:"avatarUrl,omitempty"`
}

// user is the state of one user id.
type user struct {
	profile
	avoided
	credentials

	Avatar   string   `json:"avatar,omitempty"` // a picture's id
	Standing standing `json:"standing,omitzero"`
}

var entity = eventstore.Entity[user]{
	Events: []eventstore.Payload{
		friendapi.UserCreated{}, friendapi.ProfileChanged{}, friendapi.FriendAdded{}, friendapi.FriendRemoved{},
		friendapi.UserBlocked{}, friendapi.UserUnblocked{}, friendapi.UserMuted{}, friendapi.UserUnmuted{},
		passwordSet{}, resetRequested{}, sessionStarted{}, friendapi.TokensEnded{},
		friendapi.AccountStateChanged{}, friendapi.ErasureRequested{}, friendapi.DataErased{}, friendapi.ErasureConfirmed{}, friendapi.UserErased{},
		friendapi.AvatarChanged{},
	},
	Apply:  apply,
	Timers: []eventstore.Timer[user]{gracePeriod},
}

func apply(u user, event eventstore.Payload) user {
	switch e := event.(type) {
	case friendapi.UserCreated:
		u.UserID, u.Name = e.UserID, e.Name
	case friendapi.ProfileChanged:
		u.Name, u.Bio = e.Name, e.Bio
	case friendapi.AvatarChanged:
		u.Avatar, u.AvatarURL = e.PictureID, avatarURL(e.UserID, e.PictureID)
	case friendapi.FriendAdded:
		u.Friends = append(u.Friends, e.FriendID)
	case friendapi.FriendRemoved:
		u.Friends = slices.DeleteFunc(u.Friends, func(id string) bool { return id == e.FriendID })
	case friendapi.AccountStateChanged:
		u.UserID = e.UserID // An id that is erased stays taken, even if this log never had its sign-up.
	}
	u.credentials = u.credentials.apply(event)
	u.Standing = u.Standing.apply(event)
	u.avoided = u.avoided.apply(event)
	return u
}

// public returns a copy that is safe to keep.
func (u user) public() profile {
	u.Friends = append([]string{}, u.Friends...)
	return u.profile
}

var userExists = kit.NewProblem("user_exists", http.StatusConflict)

func noSuchUser(id string) error {
	return kit.NotFound.Reject("there is no user %s", id)
}

func signUp(p profile, passwordHash string, now time.Time) eventstore.Decision[user, profile] {
	return func(u user) (profile, []eventstore.Payload, error) {
		if u.UserID != "" {
			return profile{}, nil, userExists.Reject("the user id %s is taken", p.UserID)
		}
		events := []eventstore.Payload{friendapi.UserCreated{UserID: p.UserID, Name: p.Name, Account: now.UnixMilli()}, passwordSet{passwordHash}}
		for _, friend := range p.Friends {
			events = append(events, friendapi.FriendAdded{UserID: p.UserID, FriendID: friend})
		}
		return p, events, nil
	}
}

// edit leaves a field that is nil as it is.
func edit(id string, name, bio *string) eventstore.Decision[user, profile] {
	return func(u user) (profile, []eventstore.Payload, error) {
		if u.UserID == "" {
			return profile{}, nil, noSuchUser(id)
		} else if err := u.checkActive(); err != nil {
			return profile{}, nil, err
		}
		p := u.public()
		if name != nil {
			p.Name = *name
		}
		if bio != nil {
			p.Bio = *bio
		}
		if p.Name == u.Name && p.Bio == u.Bio {
			return p, nil, nil
		}
		return p, []eventstore.Payload{friendapi.ProfileChanged{UserID: id, Name: p.Name, Bio: p.Bio}}, nil
	}
}

// follow answers whether anything changed. It is told whether the friend exists, which may be out of date:
// a follow of an account that has been erased meanwhile is undone, in erase.go.
func follow(id, friend string, friendExists bool) eventstore.Decision[user, bool] {
	return func(u user) (bool, []eventstore.Payload, error) {
		switch {
		case u.UserID == "":
			return false, nil, noSuchUser(id)
		case !u.isShown():
			return false, nil, u.checkActive()
		case !friendExists:
			return false, nil, noSuchUser(friend)
		case slices.Contains(u.Friends, friend):
			return false, nil, nil
		case len(u.Friends) >= text.MaxUsers:
			return false, nil, kit.Invalid.Reject("you follow %d accounts, which is the limit", text.MaxUsers)
		}
		return true, []eventstore.Payload{friendapi.FriendAdded{UserID: id, FriendID: friend}}, nil
	}
}

// unfollow answers whether anything changed.
func unfollow(id, friend string) eventstore.Decision[user, bool] {
	return func(u user) (bool, []eventstore.Payload, error) {
		if !slices.Contains(u.Friends, friend) {
			return false, nil, nil
		}
		return true, []eventstore.Payload{friendapi.FriendRemoved{UserID: id, FriendID: friend}}, nil
	}
}

package friend

import (
	"encoding/json"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/ticket"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/media/mediaapi"
)

// An avatarChoice is the picture that a request asks for.
type avatarChoice struct {
	PictureID string // empty to have none
	expired   error  // refuses a change, but not the repeat of one
}

// readAvatar takes a ticket or null. It returns nil if the request leaves the avatar as it is.
func (s *service) readAvatar(field json.RawMessage, user string) (*avatarChoice, error) {
	var signed *string
	switch {
	case field == nil:
		return nil, nil
	case json.Unmarshal(field, &signed) != nil:
		return nil, kit.Invalid.Errorf("avatar must be a ticket, or null to remove it")
	case signed == nil:
		return &avatarChoice{}, nil
	}
	picture, err := ticket.Check(s.env.Keys, *signed, user)
	if err != nil && !ticket.Expired.Is(err) {
		return nil, err
	}
	return &avatarChoice{picture.PictureID, err}, nil
}

// withAvatar adds a choice of avatar to an edit, so that all of it happens or none.
func withAvatar(edit eventstore.Decision[user, profile], choice *avatarChoice) eventstore.Decision[user, profile] {
	return func(u user) (profile, []eventstore.Payload, error) {
		p, events, err := edit(u)
		if err != nil || choice == nil || choice.PictureID == u.Avatar {
			return p, events, err
		} else if choice.expired != nil {
			return profile{}, nil, choice.expired
		}
		p.AvatarURL = avatarURL(u.UserID, choice.PictureID)
		return p, append(events, friendapi.AvatarChanged{UserID: u.UserID, PictureID: choice.PictureID, Replaced: u.Avatar}), nil
	}
}

// dropAvatar returns the event that removes the user's avatar, if they have one.
func (u user) dropAvatar() []eventstore.Payload {
	if u.Avatar == "" {
		return nil
	}
	return []eventstore.Payload{friendapi.AvatarChanged{UserID: u.UserID, Replaced: u.Avatar}}
}

func avatarURL(user, pictureID string) string {
	if pictureID == "" {
		return ""
	}
	return mediaapi.Ref{UserID: user, PictureID: pictureID}.ThumbnailURL()
}

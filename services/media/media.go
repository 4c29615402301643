package media

import (
	"time"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/media/mediaapi"
)

// upload is the state of one picture.
type upload struct {
	Begun     uploadBegun              `json:"begun"`
	Uploaded  mediaapi.PictureUploaded `json:"uploaded"`
	Uses      map[string]bool          `json:"uses"`  // the chirps and the profile that show it
	Ended     time.Time                `json:"ended"` // when it expired or lost its last use; zero until then
	Destroyed bool                     `json:"destroyed"`
	Removed   bool                     `json:"removed"`
}

// uploadBegun is written before any byte is stored, so no crash can leave bytes that the log doesn't know of.
// It is private, and the only place that has the key.
type uploadBegun struct {
	mediaapi.Ref
	Secret     []byte        `json:"secret"`     // the key that its blobs are sealed with
	BlobSuffix string        `json:"blobSuffix"` // see [newSuffix]
	Expires    time.Time     `json:"expires"`    // its ticket
	Grace      time.Duration `json:"grace"`      // see [Config]
}

func (uploadBegun) EventType() string { return "UploadBegun" }
func (uploadBegun) Private()          {}
func (e *uploadBegun) Redact()        { e.Secret = nil }

// bytesRemoved is the last event of every picture.
type bytesRemoved struct{}

func (bytesRemoved) EventType() string { return "BytesRemoved" }
func (bytesRemoved) Private()          {}

var events = []eventstore.Payload{
	uploadBegun{}, mediaapi.PictureUploaded{}, mediaapi.PictureAttached{}, mediaapi.PictureDetached{},
	mediaapi.PictureExpired{}, mediaapi.PictureDestroyed{}, bytesRemoved{}, friendapi.DataErased{},
}

func apply(u upload, event eventstore.Payload) upload {
	switch e := event.(type) {
	case uploadBegun:
		u.Begun = e
	case mediaapi.PictureUploaded:
		u.Uploaded = e
	case mediaapi.PictureAttached:
		if u.Uses == nil {
			u.Uses = map[string]bool{}
		}
		u.Uses[e.To], u.Ended = true, time.Time{}
	case mediaapi.PictureDetached:
		if delete(u.Uses, e.From); len(u.Uses) == 0 {
			u.Ended = e.At
		}
	case mediaapi.PictureExpired:
		u.Ended = e.At
	case mediaapi.PictureDestroyed:
		u.Destroyed, u.Begun.Secret, u.Uses = true, nil, nil
	case bytesRemoved:
		u.Removed = true
	}
	return u
}

func (u upload) exists() bool   { return u.Begun.PictureID != "" && !u.Destroyed }
func (u upload) complete() bool { return u.Uploaded.PictureID != "" }
func (u upload) served() bool   { return u.exists() && u.complete() && u.Ended.IsZero() }

// withoutUses is a copy that is safe to keep.
func (u upload) withoutUses() upload {
	u.Uses = nil
	return u
}

// when is a decision with no answer, which has one event if a condition holds and none otherwise.
func when(holds bool, event eventstore.Payload) (struct{}, []eventstore.Payload, error) {
	if !holds {
		return struct{}{}, nil, nil
	}
	return struct{}{}, []eventstore.Payload{event}, nil
}

type decision = eventstore.Decision[upload, struct{}]

func begin(begun uploadBegun) decision {
	return func(u upload) (struct{}, []eventstore.Payload, error) { return when(u.Begun.PictureID == "", begun) }
}

func finish(uploaded mediaapi.PictureUploaded) decision {
	return func(u upload) (struct{}, []eventstore.Payload, error) {
		return when(u.exists() && !u.complete(), uploaded)
	}
}

// attach also brings back a picture that has expired or lost its last use, for as long as it has its key.
func attach(to string) decision {
	return func(u upload) (struct{}, []eventstore.Payload, error) {
		return when(u.exists() && !u.Uses[to], mediaapi.PictureAttached{Ref: u.Begun.Ref, To: to})
	}
}

// detach counts even for a use that was never attached. A chirp that is deleted soon enough has been redacted
// by the time that this service reads of it.
func detach(from string, now time.Time) decision {
	return func(u upload) (struct{}, []eventstore.Payload, error) {
		return when(u.exists(), mediaapi.PictureDetached{Ref: u.Begun.Ref, From: from, At: now})
	}
}

func destroy(u upload) (struct{}, []eventstore.Payload, error) {
	return when(u.exists(), u.destroyed())
}

func (u upload) destroyed() mediaapi.PictureDestroyed {
	return mediaapi.PictureDestroyed{Ref: u.Begun.Ref, Bytes: u.Uploaded.Bytes}
}

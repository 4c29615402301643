// Package mediaapi is the media service's contract: the events of its log. An event's key is the
// picture's [Ref.Key]. No event has any of a picture's bytes.
package mediaapi

import "time"

// Log is the name of the service and of its log.
const Log = "media"

// A Ref names a picture.
type Ref struct {
	UserID    string `json:"userId"` // who uploaded it
	PictureID string `json:"pictureId"`
}

// Key starts with the user, which keeps one user's events in one partition.
func (r Ref) Key() string { return r.UserID + "/" + r.PictureID }

// URL is the picture's path on a gateway.
func (r Ref) URL() string { return "/api/media/" + r.Key() }

// ThumbnailURL is the path of a small version.
func (r Ref) ThumbnailURL() string { return r.URL() + "/thumbnail" }

// PictureUploaded says that a picture is stored, and is served.
type PictureUploaded struct {
	Ref
	Width  int   `json:"width"`
	Height int   `json:"height"`
	Bytes  int64 `json:"bytes"` // that it counts for in its user's quota

	// BlobSuffix ends the names of its blobs, which an export needs.
	BlobSuffix string `json:"blobSuffix"`
}

// PictureAttached says that a chirp or a profile shows a picture.
type PictureAttached struct {
	Ref
	To string `json:"to"` // a chirp's uuid, or "avatar"
}

// PictureDetached says that one no longer does. When none does, the picture is not served.
type PictureDetached struct {
	Ref
	From string    `json:"from"`
	At   time.Time `json:"at"`
}

// PictureExpired says that a picture's ticket ran out unused. It is not served.
type PictureExpired struct {
	Ref
	At time.Time `json:"at"`
}

// PictureDestroyed says that a picture's key is gone, so that no copy of its bytes can be read again.
type PictureDestroyed struct {
	Ref
	Bytes int64 `json:"bytes"` // that its user's quota gets back
}

// Erases makes the event store redact the private event that has the key.
func (PictureDestroyed) Erases() {}

func (PictureUploaded) EventType() string  { return "PictureUploaded" }
func (PictureAttached) EventType() string  { return "PictureAttached" }
func (PictureDetached) EventType() string  { return "PictureDetached" }
func (PictureExpired) EventType() string   { return "PictureExpired" }
func (PictureDestroyed) EventType() string { return "PictureDestroyed" }

package friendapi

// AvatarChanged says which of the media service's pictures a user's profile shows.
type AvatarChanged struct {
	UserID    string `json:"userId"`
	PictureID string `json:"pictureId,omitempty"` // empty if it has none now
	Replaced  string `json:"replaced,omitempty"`  // the one that it had before, if any
}

func (AvatarChanged) EventType() string { return "AvatarChanged" }

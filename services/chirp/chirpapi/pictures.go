package chirpapi

// A Picture is a chirp's reference to one that the media service keeps.
type Picture struct {
	ID           string `json:"id"`
	URL          string `json:"url"` // a path on a gateway
	ThumbnailURL string `json:"thumbnailUrl"`
	Width        int    `json:"width"`
	Height       int    `json:"height"`
	Alt          string `json:"alt"` // describes it for those who can't see it
}

// Pictures returns the chirp's, if it has any.
func (e ChirpPosted) Pictures() []Picture {
	if e.Media == nil {
		return nil
	}
	return *e.Media
}

// PictureIDs returns the ids of the chirp's pictures.
func (e ChirpPosted) PictureIDs() (ids []string) {
	for _, picture := range e.Pictures() {
		ids = append(ids, picture.ID)
	}
	return ids
}

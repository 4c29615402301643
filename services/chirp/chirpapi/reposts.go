package chirpapi

import "time"

// A Repost is one person's passing on of one chirp. It holds no copy of the chirp.
type Repost struct {
	UserID     string    `json:"userId"` // the chirp's author
	UUID       string    `json:"uuid"`
	ReposterID string    `json:"reposterId"`
	RepostedAt time.Time `json:"repostedAt"`
}

// ChirpReposted says that someone reposted a chirp who had not.
type ChirpReposted Repost

// ChirpUnreposted says that someone took a repost back. Its RepostedAt is the repost's own.
type ChirpUnreposted Repost

func (ChirpReposted) EventType() string   { return "ChirpReposted" }
func (ChirpUnreposted) EventType() string { return "ChirpUnreposted" }

// Package timeline defines the type that is public as Chirp in kit/timeline. It has to be defined here,
// because released signatures name it by this path.
package timeline

import (
	"time"

	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// A Chirp is one as the API shows it.
type Chirp struct {
	chirpapi.ChirpPosted
	text.Links
	Likes int `json:"likes"`

	// LikesOffset is where the count stands in the like log, so that a client can tell which of two
	// counts is newer.
	LikesOffset int64  `json:"likesOffset,omitempty"`
	Liked       *bool  `json:"liked,omitempty"` // by the reader, if one is signed in
	Name        string `json:"name,omitempty"`  // the author's, in a feed

	Replies int `json:"replies"`
	Reposts int `json:"reposts"`

	// CountsVersion grows with each change of Replies or Reposts.
	CountsVersion int64 `json:"countsVersion,omitempty"`
	Reposted      *bool `json:"reposted,omitempty"` // by the reader, if one is signed in

	// LikeToken proves that the reader may like this chirp without following its author.
	LikeToken string `json:"likeToken,omitempty"`

	// These are set in a feed with reposts. RepostedAt is the chirp's place there, if a repost brought it in.
	RepostedBy     []string   `json:"repostedBy,omitempty"`
	RepostedByName string     `json:"repostedByName,omitempty"` // of the first of them
	RepostedAt     *time.Time `json:"repostedAt,omitempty"`
}

// Time returns when the chirp came into its list.
func (c Chirp) Time() time.Time {
	if c.RepostedAt != nil {
		return *c.RepostedAt
	}
	return c.Timestamp
}

// Place returns the chirp's sort key in any list.
func (c Chirp) Place() string { return Place(c.Time(), chirpapi.Key(c.UserID, c.UUID)) }

// Place orders all chirps by time, and those of the same time by author and uuid.
func Place(timestamp time.Time, key string) string {
	return timestamp.UTC().Format("2006-01-02T15:04:05.000000Z ") + key
}

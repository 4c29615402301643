package timeline

import (
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// AddLikeToken gives a reader the proof that they may like a chirp, if it is a reply or is reposted, and so
// has been put before people who don't follow its author. The proof is a friend token that names one chirp
// in place of a friend. The chirp must be filled.
func AddLikeToken(env *kit.Env, reader string, c *Chirp) {
	if reader != "" && reader != c.UserID && (c.ReplyTo != nil || c.Reposts > 0) {
		c.LikeToken = env.FriendToken(reader, chirpapi.Key(c.UserID, c.UUID), kit.Now()).Token
	}
}

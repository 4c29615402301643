package activity

import (
	"slices"
	"time"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/text"
	"github.com/chirper/chirper/kit/timeline"
	"github.com/chirper/chirper/services/chirp/chirpapi"
)

// A wish is what an open page wants to be kept current.
type wish struct {
	oldest  time.Time     // of the chirps that the page holds
	watch   []string      // authors on the screen, followed or not
	reposts bool          // in the feed, and the counts of replies and reposts with them
	thread  *chirpapi.Ref // whose replies are on the screen
}

func readWish(request []byte) (w wish, err error) {
	var typed struct {
		Oldest  time.Time
		Watch   []string
		Include string
		Thread  *chirpapi.Ref
	}
	if err = kit.DecodeFrame(request, &typed); err != nil {
		return w, err
	}
	w.oldest = typed.Oldest
	if w.watch, err = text.UserIDs(typed.Watch, text.MaxUsers); err != nil {
		return w, err
	}
	if w.reposts, err = includesReposts(typed.Include); err != nil {
		return w, err
	}
	w.thread, err = timeline.CleanRef("thread", typed.Thread)
	return w, err
}

// topics are those of the frames that a user's page is sent, given the authors of their feed.
func (w wish) topics(user string, authors []string) []string {
	topics := slices.Concat(authors, w.watch)
	if w.reposts {
		for _, author := range slices.Clone(topics) {
			topics = append(topics, conversationOf(author))
		}
	}
	if w.thread != nil {
		topics = append(topics, repliesTo(*w.thread))
	}
	return append(topics, private(user))
}

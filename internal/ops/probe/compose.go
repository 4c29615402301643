package probe

import "strings"

var (
	tags = []string{"birding", "dawnchorus", "eventsourcing", "migration", "resilience", "streams"}

	places = []string{"the estuary", "the reed bed", "the old pier", "the hedgerow", "the salt marsh", "the chimney pots", "the orchard"}

	sayings = []string{
		"Good light over PLACE this morning.",
		"Flew to PLACE and back. Resumed exactly where I left off.",
		"FRIEND meet me at PLACE? I'll retry until you answer.",
		"Sang the same song twice at PLACE. It counted once.",
		"Fog at PLACE, so I'm going by my own copy of the map.",
		"FRIEND was first to PLACE again. I'm catching up, in order.",
		"Counted the seeds at PLACE from the very first one. Same total.",
		"The feeder at PLACE is down. Everything else still works.",
		"Thanks for the tip about PLACE, FRIEND.",
		"One twig at a time, and never take one out. The nest at PLACE is coming along.",
	}
)

// compose returns a message with a tag, which may mention a friend.
func compose(friend string) string {
	return strings.NewReplacer("PLACE", pick(places), "FRIEND", "@"+friend).Replace(pick(sayings)) + " #" + pick(tags)
}

// answers fit any of the sayings.
var answers = []string{
	"Same here.",
	"I was there an hour ago, and missed it.",
	"Good to know. I'll tell the others.",
	"Wait for me, I'm on my way.",
	"That's what you said last spring.",
}

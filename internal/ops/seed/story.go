package seed

// Password is the password of every demo account.
const Password = "chirper-demo"

type account struct {
	id, name, bio string
	follows       []string
}

// Wren doesn't follow robin, which leaves a newcomer something to try.
var accounts = []account{
	{"wren", "Demo Wren", "A demo account. Small, loud, append-only.", []string{"finch"}},
	{"finch", "Demo Finch", "A demo account that breaks things to see what still works.", []string{"wren", "robin"}},
	{"robin", "Demo Robin", "A demo account. Early, and eventually consistent.", []string{"wren", "finch"}},
}

type chirp struct {
	author, message string
	likers          []string // each must follow the author
	reposters       []string
	replies         []reply
}

type reply struct {
	author, message string
	replies         []reply
}

// Oldest first. Add no like: their number is how a finished seed is known, also one that a release made.
var chirps = []chirp{
	{author: "wren", message: "Hello, #chirper! This chirp is an event in a log, and your feed is a fold of that log.", likers: []string{"finch", "robin"}},
	{author: "robin", message: "Up early to replay every event since the beginning. Same result as yesterday. #eventsourcing", likers: []string{"finch"}},
	{author: "finch", message: "Run \"chirper tail like\" in a terminal, then like this chirp and watch the event go by. #streams", likers: []string{"wren"}},
	{author: "robin", message: "@wren I posted twice with the same Idempotency-Key and got one chirp. The early bird gets exactly one worm. 🐛"},
	{author: "wren", message: "Sign in as @finch in a private window and put it beside this one. Chirps and likes cross over live. #streams", likers: []string{"finch"}},
	{author: "finch", message: "@wren try \"chirper kill like\". The feed keeps its counts, and only liking waits until \"chirper start like\". #resilience", likers: []string{"wren", "robin"}},
	{author: "robin", message: "A repost is a reference, not a copy. If I delete this chirp, it leaves every feed. #eventsourcing", reposters: []string{"finch"}},
	{
		author: "wren", message: "A service answers from its own data, so a failure stops at the service that failed. That's the whole song. 🐦 #resilience",
		likers: []string{"robin"}, reposters: []string{"robin"},
		replies: []reply{
			{author: "robin", message: "I heard it twice, and it counted once."},
			{author: "finch", message: "And if I block somebody, and then the friend service goes down?", replies: []reply{
				{author: "wren", message: "The block holds: each service keeps its own copy. Try \"chirper kill friend\"."},
			}},
		},
	},
}

// UserIDs returns the ids of the demo accounts.
func UserIDs() []string {
	var ids []string
	for _, a := range accounts {
		ids = append(ids, a.id)
	}
	return ids
}

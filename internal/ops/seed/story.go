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
}

// Oldest first.
var chirps = []chirp{
	{"wren", "Hello, #chirper! This chirp is an event in a log, and your feed is a fold of that log.", []string{"finch", "robin"}},
	{"robin", "Up early to replay every event since the beginning. Same result as yesterday. #eventsourcing", []string{"finch"}},
	{"finch", "Run \"chirper tail like\" in a terminal, then like this chirp and watch the event go by. #streams", []string{"wren"}},
	{"robin", "@wren I posted twice with the same Idempotency-Key and got one chirp. The early bird gets exactly one worm. 🐛", nil},
	{"wren", "Sign in as @finch in a private window and put it beside this one. Chirps and likes cross over live. #streams", []string{"finch"}},
	{"finch", "@wren try \"chirper kill like\". The feed keeps its counts, and only liking waits until \"chirper start like\". #resilience", []string{"wren", "robin"}},
	{"wren", "A service answers from its own data, so a failure stops at the service that failed. That's the whole song. 🐦 #resilience", []string{"robin"}},
}

// UserIDs returns the ids of the demo accounts.
func UserIDs() []string {
	var ids []string
	for _, a := range accounts {
		ids = append(ids, a.id)
	}
	return ids
}

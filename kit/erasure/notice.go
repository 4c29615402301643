package erasure

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/services/friend/friendapi"
)

// A notice is what a participant's heartbeats say: that it takes part and, if it has no log to write them
// to, the answers that the saga has not heard yet.
type notice struct {
	Participant string                 `json:"participant"`
	Answers     []friendapi.DataErased `json:"answers,omitempty"`
}

func (n notice) String() string {
	text, _ := json.Marshal(n) // It holds only text and times.
	return string(text)
}

// A participant with a log has its service's name. Without a log, each instance has a copy of the data
// and takes part by itself, as "search-2". No service's name has a hyphen.
func instanceName(env *kit.Env) string { return env.Name + "-" + strconv.Itoa(env.Instance) }

// ServiceOf returns the service that a participant belongs to.
func ServiceOf(participant string) string {
	service, _, _ := strings.Cut(participant, "-")
	return service
}

// HasLog reports whether a participant answers in a log, which then has its name.
func HasLog(participant string) bool { return ServiceOf(participant) == participant }

// Running is for the saga. It returns the participants that run now, each with the answers in its
// heartbeats, and a channel that is closed when that may have changed.
func Running(env *kit.Env) (participants map[string][]friendapi.DataErased, changed <-chan struct{}) {
	if env.Notices == nil {
		return nil, nil
	}
	texts, changed := env.Notices()
	participants = map[string][]friendapi.DataErased{}
	for _, text := range texts {
		var n notice
		if json.Unmarshal([]byte(text), &n) != nil || n.Participant == "" {
			continue
		}
		if others, shared := participants[n.Participant]; shared { // Instances that were given one number must all answer.
			n.Answers = slices.DeleteFunc(n.Answers, func(answer friendapi.DataErased) bool { return !slices.Contains(others, answer) })
		}
		participants[n.Participant] = n.Answers
	}
	return participants, changed
}

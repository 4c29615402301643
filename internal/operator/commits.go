package operator

import (
	"errors"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/kit"
)

const mostCommits, mostCommitBytes = 64, 4 << 20

// A Commit is a slot of a log as it is stored. It may hold private events, such as password hashes.
type Commit struct {
	Number int64  `json:"slot"`
	Data   []byte `json:"data"`
}

// commits responds with a page of one partition, or of the log's description. An export of a running
// system is made of these, so that it holds no connection for long, and outlasts any one instance.
func commits(w http.ResponseWriter, r *http.Request, log *eventstore.Log) error {
	partition, noPartition := number(r, "partition", -1)
	from, noFrom := number(r, "from", 1)
	limit, noLimit := number(r, "limit", mostCommits)
	if err := errors.Join(noPartition, noFrom, noLimit); err != nil {
		return problem.New(problem.Invalid, "%v", err)
	}
	if from == 0 || limit == 0 || partition >= int64(log.Partitions()) {
		return problem.New(problem.Invalid, "from and limit count from 1, and log %s has the partitions 0 to %d", log.Name(), log.Partitions()-1)
	}
	stored, err := log.Commits(r.Context(), int(partition), from, int(min(limit, mostCommits)))
	if err != nil {
		return err
	}
	page := []Commit{}
	for bytes := 0; len(page) < len(stored) && bytes < mostCommitBytes; {
		next := stored[len(page)]
		page, bytes = append(page, Commit(next)), bytes+len(next.Data)
	}
	return kit.JSON(w, http.StatusOK, page)
}

// hasStamp tells a gateway whether a new instance has the same store as this one.
func hasStamp(w http.ResponseWriter, r *http.Request, log *eventstore.Log) error {
	found, err := log.HasStamp(r.Context(), strings.ToValidUTF8(chi.URLParam(r, "stamp"), ""))
	if err != nil {
		return err
	}
	return kit.JSON(w, http.StatusOK, found)
}

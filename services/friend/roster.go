package friend

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/erasure"
	"github.com/chirper/chirper/services/activity/activityapi"
	"github.com/chirper/chirper/services/chirp/chirpapi"
	"github.com/chirper/chirper/services/friend/friendapi"
	"github.com/chirper/chirper/services/like/likeapi"
)

// A roster has the participants that the saga waits for. One joins by running, and stays while it is down.
//
// That is a fact of the deployment and of no user, so it is kept where the settings are, and not in the log.
type roster struct{ env *kit.Env }

var rosterTable = eventstore.TableID{Name: "offsets"}

const rosterKey, maxRoster = "chirper:participants", 1000

// read tells for each name whether it takes part, and returns a version above all that are stored.
func (r roster) read(ctx context.Context) (takesPart map[string]bool, version int64, err error) {
	// These have held users' data since before there was a saga, so they count even if they were never seen.
	takesPart = map[string]bool{friendapi.Log: true, chirpapi.Log: true, likeapi.Log: true, activityapi.Log: true}
	rows, err := r.env.Store.Scan(ctx, rosterTable, []string{rosterKey}, eventstore.Range{Limit: maxRoster})
	for _, row := range rows {
		takesPart[row.Sort], version = string(row.Value) == "true", max(version, row.Version)
	}
	return takesPart, version + 1, err
}

func (r roster) put(ctx context.Context, name string, takesPart bool, version int64) error {
	row := eventstore.Row{Key: rosterKey, Sort: name, Value: []byte(strconv.FormatBool(takesPart)), Version: version}
	return r.env.Store.Put(ctx, rosterTable, []eventstore.Row{row})
}

// names returns the participants in order, having added any that runs now and was not among them.
func (r roster) names(ctx context.Context) ([]string, error) {
	takesPart, version, err := r.read(ctx)
	running, _ := erasure.Running(r.env)
	for name := range running {
		if err == nil && !takesPart[name] {
			takesPart[name], err = true, r.put(ctx, name, true, version)
		}
	}
	maps.DeleteFunc(takesPart, func(_ string, takesPart bool) bool { return !takesPart })
	return slices.Sorted(maps.Keys(takesPart)), err
}

func withLogs(participants []string) []string {
	return slices.DeleteFunc(slices.Clone(participants), func(name string) bool { return !erasure.HasLog(name) })
}

func (s *service) listParticipants(w http.ResponseWriter, r *http.Request) error {
	names, err := s.roster.names(r.Context())
	if err != nil {
		return err
	}
	var list []map[string]any
	for _, name := range names {
		list = append(list, map[string]any{"name": name, "up": s.isUp(name)})
	}
	return kit.JSON(w, http.StatusOK, list)
}

func (s *service) isUp(participant string) bool {
	running, _ := erasure.Running(s.env)
	_, up := running[participant]
	return up || participant == friendapi.Log
}

// retire is the way out when a participant is gone for good. Every saga that waited for it alone goes on.
func (s *service) retire(w http.ResponseWriter, r *http.Request) error {
	name, err := kit.Param(r, "name")
	if err != nil {
		return err
	}
	name = strings.ToLower(strings.TrimSpace(name))
	takesPart, version, err := s.roster.read(r.Context())
	if _, known := takesPart[name]; err != nil {
		return err
	} else if !known {
		return kit.NotFound.Errorf(`there is no participant %.60q: "chirper users participants" lists them`, name)
	} else if s.isUp(name) {
		return kit.Invalid.Errorf("%s is running, so it would join again: stop it first", name)
	}
	if err := s.roster.put(r.Context(), name, false, version); err != nil {
		return err
	}
	if err := s.proceedAll(r.Context()); err != nil {
		return err
	}
	return s.listParticipants(w, r)
}

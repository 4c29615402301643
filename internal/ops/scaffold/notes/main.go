// The notes service keeps a list of items for each user.
// A PUT runs a decision on the user's entity, which appends an event to the log (list.go). A projection
// turns the events into rows, and a GET reads those (this file). A deleted account's list is erased (erase.go).
package main

import (
	"cmp"
	"context"
	"net/http"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/run"
	"github.com/chirper/chirper/kit/text"
)

func main() { run.Main("notes", open) }

type service struct {
	env   *kit.Env
	lists *eventstore.Entities[list]
	items *eventstore.Table[item]
}

type item struct {
	Item string `json:"item"`
	Text string `json:"text"`
}

func open(ctx context.Context, env *kit.Env) (*kit.Service, error) {
	log, err := env.OpenLog(ctx)
	if err != nil {
		return nil, err
	}
	projection, items := newItems(env.Store, log)
	s := &service{env: env, lists: eventstore.NewEntities(log, entity), items: items}
	routes := kit.NewRouter()
	routes.Put("/api/notes/{id}/{item}", s.put)
	routes.With(kit.After(projection)).Get("/api/notes/{id}", s.get) // After lets a client read its own writes.
	s.serveArchive(routes, projection)
	opened := &kit.Service{Routes: routes, Log: log, Consumers: []*eventstore.Consumer{projection}}
	s.joinErasure(opened, projection)
	return opened, nil
}

// newItems is the projection. Its table has a row for each item, under the user's id.
func newItems(store eventstore.Store, log eventstore.Source) (*eventstore.Consumer, *eventstore.Table[item]) {
	projection := eventstore.NewProjection(store, "items", log)
	items := eventstore.NewTable[item](projection, "items")
	eventstore.On(projection, func(_ context.Context, b *eventstore.Batch, e ItemWritten) error {
		return items.Put(b, b.Event.Key, e.Item, item(e))
	})
	return projection, items
}

// put writes an item. Only the list's owner may.
func (s *service) put(w http.ResponseWriter, r *http.Request) error {
	user, notOwner := s.env.Self(r, "id")
	name, badName := kit.Param(r, "item")
	body, badBody := kit.Decode[item](w, r)
	content, badText := text.Clean("text", body.Text, 1, 280)
	if err := cmp.Or(notOwner, badName, badBody, badText); err != nil {
		return err
	}
	command := kit.Write{Actor: user, Entity: user, Request: []any{name, content}}
	result, err := kit.Execute(w, r, s.lists, command, write(name, content))
	if err != nil {
		return err
	}
	return kit.JSON(w, http.StatusOK, result.Answer)
}

// get lists a user's items by name, a page at a time. Anyone may.
func (s *service) get(w http.ResponseWriter, r *http.Request) error {
	user, err := kit.UserID(r, "id")
	if err != nil {
		return err
	}
	return kit.PageOf(w, r, kit.ByID, s.items, user, func(row eventstore.Entry[item]) item { return row.Value })
}

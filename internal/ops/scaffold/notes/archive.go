package main

import (
	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/kit/archive"
)

// serveArchive adds the service's share of "download my data", at /api/archive/notes/{id}.
func (s *service) serveArchive(routes kit.Router, projection *eventstore.Consumer) {
	archive.Serve(s.env, routes, []kit.Awaiter{projection},
		archive.Rows("items", s.items, func(row eventstore.Entry[item]) item { return row.Value }),
	)
}

package member

import (
	"context"
	"slices"
	"sync"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/locator"
)

// share does this instance's part of the service's work, and deals it out anew whenever an instance
// comes or goes. Nothing is handed over: the next owner starts from the stored offsets.
func (m *Member) share(ctx context.Context, service *Service) {
	for ctx.Err() == nil {
		team, _ := m.team()
		owns := func(partition int) bool { return team.Owner(partition).ID == m.id }

		var work sync.WaitGroup
		dealt, redeal := context.WithCancel(ctx)
		for _, consumer := range service.Consumers {
			work.Go(func() { consumer.Run(dealt, owns) })
		}
		if log := service.Log; log != nil {
			log.Own(owns)
			for _, peer := range team {
				if peer.ID != m.id {
					work.Go(func() { log.Watch(dealt, m.streamOf(peer, log.Name())) })
				}
			}
		}
		m.awaitOtherTeam(ctx, team)
		redeal()
		work.Wait()
	}
}

// team returns the service's ready instances. One that knows of none does everything itself.
func (m *Member) team() (locator.List, <-chan struct{}) {
	list, changed := m.locator.List()
	if team := list.Of(m.config.Name).Ready(); len(team) > 0 {
		return team, changed
	}
	return locator.List{m.instance(true)}, changed
}

func (m *Member) awaitOtherTeam(ctx context.Context, old locator.List) {
	for team, changed := m.team(); slices.Equal(team, old); team, changed = m.team() {
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}

func (m *Member) streamOf(peer locator.Instance, log string) eventstore.Source {
	return &eventstore.Remote{Log: log, Locate: func(context.Context) (string, string, error) {
		return peer.URL + streamPath(log), m.token(), nil
	}}
}

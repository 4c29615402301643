package host

import (
	"context"
	"slices"
	"sync"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/locator"
	"github.com/chirper/chirper/kit"
)

// runPartitions works on the partitions that are assigned to this instance, and rebalances whenever an
// instance comes or goes. Nothing is handed over: the next owner starts from the stored offsets.
func (h *Host) runPartitions(ctx context.Context, service *kit.Service) {
	for ctx.Err() == nil {
		group, _ := h.group()
		owns := func(partition int) bool { return group.Owner(partition).ID == h.id }

		var work sync.WaitGroup
		assigned, rebalance := context.WithCancel(ctx)
		for _, consumer := range service.Consumers {
			work.Go(func() { consumer.Run(assigned, owns) })
		}
		if log := service.Log; log != nil {
			log.Own(owns)
			work.Go(func() { log.RunTimers(assigned, owns) })
			for _, peer := range group {
				if peer.ID != h.id {
					work.Go(func() { log.Watch(assigned, h.streamOf(peer, log.Name())) })
				}
			}
		}
		h.awaitChange(ctx, group)
		rebalance()
		work.Wait()
	}
}

// group returns the service's ready instances. One that knows of none does everything itself.
func (h *Host) group() (locator.List, <-chan struct{}) {
	list, changed := h.locator.List()
	if group := list.Of(h.config.Name).Ready(); len(group) > 0 {
		return group, changed
	}
	return locator.List{h.instance(true)}, changed
}

func (h *Host) awaitChange(ctx context.Context, old locator.List) {
	same := func(a, b locator.Instance) bool { return a.ID == b.ID && a.URL == b.URL }
	for group, changed := h.group(); slices.EqualFunc(group, old, same); group, changed = h.group() {
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}

func (h *Host) streamOf(peer locator.Instance, log string) eventstore.Source {
	return &eventstore.Remote{Log: log, Locate: func(context.Context) (string, string, error) {
		return peer.URL + streamPath(log), h.token(), nil
	}}
}

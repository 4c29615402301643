package browser

import (
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/eventstore/memory"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/member"
	"github.com/chirper/chirper/services/friend/friendapi"
)

func (l lab) pauses() {
	const name = "chirp/like-counts"
	row := css(fmt.Sprintf("[data-consumer=%q]", name))
	lag := fmt.Sprintf(`Number(%s[0].textContent.replace(/\D/g, ""))`, row.find(".lag strong"))

	l.click(navLink("Consumers"))
	l.see(control("Pause like/likers"))
	l.click(navLink("chirp"))
	l.gone(control("Pause like/likers"))
	l.click(control("Pause " + name))
	l.see(row.find(".is-paused"))
	l.await("%s > 0", lag)
	l.await("%s >= %d", lag, eval[int](l.tab, lag)+10)
	l.check("consumers")
	l.click(navLink("Overview"))
	l.see(pile("like>chirp"))

	l.click(css("[role=switch][aria-checked=true]"))
	l.click(navLink("Consumers"))
	l.click(control("Resume " + name))
	l.await("%s === 0", lag)
	l.click(control("Rebuild " + name))
	l.see(row.saying("· generation 1"))
	l.click(css("button").saying("Verify"))
	l.see(css(".verdict.whole").having("time"))
	l.click(navLink("Overview"))
	l.gone(pile("like>chirp"))
}

func (l lab) skips() {
	m, err := member.New(member.Config{Name: "picky", Gateways: []string{l.system.URL}, SecretFile: filepath.Join(l.system.Data, "secret")})
	listener, noPort := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(err, noPort); err != nil {
		l.t.Fatal(err)
	}
	reader := eventstore.NewConsumer(memory.New(), "reader", m.Stream(friendapi.Log))
	var wentOn atomic.Bool
	eventstore.On(reader, func(_ context.Context, _ *eventstore.Batch, e friendapi.ProfileChanged) error {
		if strings.Contains(e.Bio, "<img") {
			return errors.New("<b>no</b>")
		}
		if e.Bio == laterBio {
			wentOn.Store(true)
		}
		return nil
	})
	var running sync.WaitGroup
	l.t.Cleanup(running.Wait)
	running.Go(func() {
		_ = m.Run(l.t.Context(), listener, func(context.Context) (*member.Service, error) {
			return &member.Service{Consumers: []*eventstore.Consumer{reader}}, nil
		})
	})

	l.see(box("picky", "up"))
	l.see(pile("friend>picky"))
	l.see(css(".headline").saying("picky/reader is failing"))
	l.gone(control("Kill picky"))
	l.click(navLink("Consumers"))
	l.click(control("Skip for picky/reader"))
	l.see(css("dialog").saying("ProfileChanged at offset"))
	l.confirm()
	l.see(css(`[data-consumer="picky/reader"]`).having(".is-running").saying("Skipped at").saying("<b>no</b>"))
	l.gone(css(".consumer").having(".is-running").saying("Last error"))
	testenv.Eventually(l.t, "the event behind the skipped one is applied", wentOn.Load)

	l.click(navLink("History"))
	l.find("auk")
	l.click(css(".events li:nth-last-child(2) button").saying("ProfileChanged"))
	l.see(css(".readers .skipped").saying("picky/reader"))
}

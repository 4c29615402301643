package browser

import (
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// TestASiteBehindNginx makes the same journey on SQLite.
func TestThePageAndTheConsoleOnCassandraWithTwoReplicas(t *testing.T) {
	needBrowser(t)
	t.Parallel()
	system := systemtest.Start(t, "--store", testenv.CassandraURL(t), "--replicas", "2")
	journey(t, system.URL)

	l := lab{tab: newBrowser(t, ""), system: system}
	l.open(consoleLink(t, system.Process))
	l.count(css(".card .pip.is-up"), 14)
	l.click(control("Instances of like"))
	l.click(control("Kill like/1"))
	l.see(control("Start like/1"))
	l.click(control("Close"))
	l.says("like/1 is down")
	l.failing()

	l.click(navLink("Consumers"))
	l.count(css(`[data-consumer="like/likers"] .partitions li`).saying("like/1"), 0)
	l.see(css(`[data-consumer="like/likers"] .partitions li`).saying("like/2"))

	// Each instance of search has its own index, so the other's can't stand in for it.
	system.MustRun(t, "freeze", "search/2")
	defer system.MustRun(t, "thaw", "search/2")
	l.click(navLink("Overview"))
	l.see(box("search", "up").having(".pip.is-frozen"))
	operator := apitest.New(system.URL).With("Authorization", "Bearer "+system.Token(t, "operator"))
	testenv.Eventually(t, "the gateway lists itself and twelve instances", func() bool {
		return len(apitest.Get[[]any](t, operator, "/api/operator/targets")) == 13
	})
	l.click(navLink("Consumers"))
	l.click(css("button").saying("Verify"))
	l.see(css(".verdict.partial").saying("Left out: 2 of search").saying("search/2 was frozen"))
}

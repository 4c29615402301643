package gateway_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/chirper/chirper/gateway"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

func TestTheArchivesAreThoseOfServicesThatHaveOneOrMayHave(t *testing.T) {
	c, _ := startGateway(t, gateway.Config{Expected: []string{"unseen"}})
	want := func(names ...string) {
		t.Helper()
		testenv.Eventually(t, "the list", func() bool { return slices.Equal(apitest.Get[[]string](t, c, "/api/archive"), names) })
	}
	_, stop := join(t, ok, c.URL)
	want("unseen")
	stop()
	_, stop = joinAt(t, "/api/archive/echo/{id}", ok, c.URL)
	want("echo", "unseen")
	stop()
	want("echo", "unseen")
	c.Do("GET", "/api/archive/echo/wren", nil).WantProblem(t, 503, problem.Unavailable)
}

func TestAnArchiveIsPassedOnAsItComesAndOutlastsItsRequestsDeadline(t *testing.T) {
	t.Parallel()
	const timeout = time.Second
	c, _ := startGateway(t, gateway.Config{})
	lines := make(chan string, 1)
	joinAt(t, "/api/archive/echo/{id}", func(w http.ResponseWriter, _ *http.Request) {
		for line := range lines {
			_, _ = io.WriteString(w, line)
			_ = http.NewResponseController(w).Flush()
		}
		panic(http.ErrAbortHandler)
	}, c.URL)
	awaitInstances(t, c, 1)

	ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
	defer cancel()
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, c.URL+"/api/archive/echo/wren", nil)
	req.Header.Set("Chirper-Timeout", strconv.FormatInt(timeout.Milliseconds(), 10))
	lines <- "first\n"
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	body := bufio.NewReader(res.Body)
	first, _ := body.ReadString('\n')
	time.Sleep(timeout) // The deadline passes.
	lines <- "second\n"
	second, _ := body.ReadString('\n')
	close(lines)
	if _, err := body.ReadByte(); first+second != "first\nsecond\n" || !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %q and %q, and for the break %v", first, second, err)
	}
}

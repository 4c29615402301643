package browser

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/internal/testing/tools"
)

var (
	system   *systemtest.System
	chromium context.Context // nil when it isn't installed or isn't used
)

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) (err error) {
	flag.Parse()
	command := tools.Chromium.Find()
	if testing.Short() || command == nil && *firefoxProgram == "" {
		m.Run()
		return nil
	}

	data, err := os.MkdirTemp("", "chirper-browser-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(data)) }()
	if system, err = systemtest.Launch(data, "--presence-interval", "2s"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, system.Close()) }()

	if *firefoxProgram != "" {
		return runInFirefox(m, filepath.Join(data, "firefox"))
	}
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(command[0]),
		chromedp.DisableGPU,
		chromedp.Flag("force-prefers-reduced-motion", true), // Without a GPU, animations cost a fifth of a test.
		chromedp.IgnoreCertErrors,                           // nginx has a self-signed one.
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium won't start as root with its sandbox on.
	})
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	defer stop()
	chromium, stop = chromedp.NewContext(allocator)
	defer stop()
	if err := chromedp.Do(chromium); err != nil {
		return fmt.Errorf("start %s: %w", command[0], err)
	}

	m.Run()
	return nil
}

func runInFirefox(m *testing.M, profile string) error {
	if err := os.Mkdir(profile, 0o700); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	session, wait, err := startFirefox(ctx, *firefoxProgram, profile)
	if err != nil {
		return err
	}
	firefox = session
	m.Run()
	err = firefox.send("browser.close", object{}, nil)
	if err == nil {
		wait()
	}
	return err
}

func needBrowser(t *testing.T) {
	t.Helper()
	testenv.Slow(t)
	if chromium == nil && firefox == nil {
		tools.Chromium.Skip(t)
	}
}

// kill kills parts until the returned function is called, or the test ends.
func kill(t *testing.T, parts ...string) (restart func()) {
	t.Helper()
	return takeDown(t, "kill", "start", parts...)
}

func takeDown(t *testing.T, command, undo string, parts ...string) (restart func()) {
	t.Helper()
	for _, part := range parts {
		system.MustRun(t, command, part)
	}
	down := true
	restart = func() {
		if down {
			down = false
			for _, part := range parts {
				system.MustRun(t, undo, part)
			}
			apitest.New(system.URL).Retry(t, http.MethodGet, "/api/status", nil).Want(t, http.StatusOK)
		}
	}
	t.Cleanup(restart)
	return restart
}

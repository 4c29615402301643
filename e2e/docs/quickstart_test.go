package docs_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
)

// The commands are the README's own. Only the address and the data folder are set, through the environment.
func TestTheQuickStartRunsWithOnlyGo(t *testing.T) {
	onlyGo, data := t.TempDir(), t.TempDir()
	goBinary, err := exec.LookPath("go")
	if err == nil {
		err = os.Symlink(goBinary, filepath.Join(onlyGo, "go"))
	}
	if err != nil {
		t.Fatal(err)
	}
	typed := func(line string) *exec.Cmd {
		cmd := exec.Command("/bin/sh", "-c", "exec "+line)
		cmd.Dir, cmd.Env = checkout, append(os.Environ(), "PATH="+onlyGo, "CGO_ENABLED=", "CHIRPER_DATA="+data, "CHIRPER_ADDR=127.0.0.1:0")
		return cmd
	}
	readme := blocks("sh", read(t, "README.md"))

	first, _, _ := strings.Cut(readme[0], "\n")
	dev := systemtest.Spawn(t, typed(first))
	url, err := dev.AwaitBanner()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { interruptChildren(dev.PID()) })
	if page := apitest.New(url).Do("GET", "/", nil).Want(t, http.StatusOK); !strings.Contains(string(page.Body), "<title>Chirper") {
		t.Errorf("the page is %s", page)
	}
	if feed := apitest.New(url).SignIn(t, "wren", "chirper-demo").Feed(t); len(feed) == 0 {
		t.Error("the demo account's feed is empty")
	}
	for line := range strings.Lines(readme[1]) {
		if _, err := systemtest.Output(typed(line)); err != nil {
			t.Error(line, err)
		}
	}
}

// interruptChildren does what Ctrl-C would: "go run" passes no signal on to its program.
func interruptChildren(parent int) {
	children, _ := exec.Command("pgrep", "-P", strconv.Itoa(parent)).Output()
	for child := range strings.FieldsSeq(string(children)) {
		if pid, err := strconv.Atoi(child); err == nil {
			_ = syscall.Kill(pid, syscall.SIGINT)
		}
	}
}

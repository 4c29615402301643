package replicas_test

import (
	"net"
	"strings"
	"testing"

	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/systemtest"
	"github.com/chirper/chirper/internal/testing/testenv"
)

// The instances know of no gateway, and both gateways know them by another name than their own.
func TestStaticEntriesShareTheWorkBehindTwoGateways(t *testing.T) {
	testenv.Slow(t)
	data := t.TempDir()
	serve := func(args ...string) (url string) {
		part := systemtest.Spawn(t, systemtest.Command(append([]string{"serve", "--data", data, "--addr", "127.0.0.1:0", "--gateway="}, args...)...))
		match, err := part.AwaitLog(`ready url=(\S+)\s`)
		if err != nil {
			t.Fatal(err)
		}
		return match[1]
	}
	var static []string
	for range 2 {
		_, port, _ := net.SplitHostPort(strings.TrimPrefix(serve("friend"), "http://"))
		static = append(static, "friend=http://localhost:"+port)
	}
	gateways := []string{serve("gateway", "--static", strings.Join(static, ",")), serve("gateway", "--static", strings.Join(static, ","))}

	anyone := apitest.New(gateways[0])
	anyone.SignUp(t, "wren")
	for partition := range 4 {
		anyone.SignUp(t, testenv.UniqueIn("bird_", partition)).At(gateways[partition%2]).Follow(t, "wren")
	}
	if followers := apitest.All[string](t, anyone, "/api/users/wren/followers"); len(followers) != 4 {
		t.Errorf("the followers are %q", followers)
	}
}

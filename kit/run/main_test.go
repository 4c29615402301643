package run

import (
	"flag"
	"slices"
	"strings"
	"testing"
)

var quorum = flag.Int("least-votes", 1, "a flag of the program's own")

func TestFlagsComeFromTheCommandLineOrElseTheEnvironment(t *testing.T) {
	t.Setenv("CHIRPER_DATA", "from-the-environment")
	t.Setenv("CHIRPER_GATEWAY", "http://127.0.0.1:1,http://127.0.0.1:2")
	t.Setenv("CHIRPER_LEAST_VOTES", " 3 ")
	var config Config
	if err := parse(&config, []string{"-data", "typed", "-instance=2", "--partitions", "8"}); err != nil {
		t.Fatal(err)
	}
	if config.SecretPath() != "typed/secret" || config.Instance != 2 || config.Partitions != 8 || *quorum != 3 ||
		!slices.Equal(config.Gateways, []string{"http://127.0.0.1:1", "http://127.0.0.1:2"}) {
		t.Errorf("got %+v and %d", config, *quorum)
	}
	for _, wrong := range []string{"serve", "--nonsense"} {
		if err := parse(&config, []string{wrong}); err == nil || !strings.Contains(err.Error(), wrong) {
			t.Errorf("%s gave %v", wrong, err)
		}
	}
}

package services_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/chirper/chirper/"

// dependencies returns, for each package, all of this module's that it uses, however indirectly.
func dependencies(t *testing.T, pattern string) map[string][]string {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+pattern).Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		own := []string{}
		for _, path := range paths[1:] {
			if name, ours := strings.CutPrefix(path, module); ours {
				own = append(own, name)
			}
		}
		packages[strings.TrimPrefix(paths[0], module)] = own
	}
	if len(packages) < 4 {
		t.Fatalf("go list found only %v", packages)
	}
	return packages
}

func TestAServiceImportsOnlyTheContractsOfOthersAndNoDriver(t *testing.T) {
	for name, imports := range dependencies(t, "services/...") {
		for _, imported := range imports {
			otherService := strings.HasPrefix(imported, "services/") && !strings.HasSuffix(imported, "api")
			driver := imported == "eventstore/sqlite" || imported == "eventstore/cassandra"
			if otherService || driver || strings.HasSuffix(name, "api") {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
}

func TestTheEventStoreKnowsNothingOfChirper(t *testing.T) {
	for name, imports := range dependencies(t, "eventstore/...") {
		for _, imported := range imports {
			generic := slices.Contains([]string{"internal/broadcast", "internal/direct", "internal/machine", "internal/retry", "internal/socket"}, imported)
			if !generic && !strings.HasPrefix(imported, "eventstore") {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
}

package scaffold

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func polls(t *testing.T) Service {
	t.Chdir(t.TempDir()) // Outside the checkout, it is found as the one that this program was built from.
	checkout, err := FindCheckout("")
	if err != nil {
		t.Fatal(err)
	}
	return Service{Name: "polls", Dir: "polls", Module: "example.com/polls", Checkout: checkout}
}

func TestTheServiceIsShortHasItsOwnNameAndImportsNothingInternal(t *testing.T) {
	files, err := polls(t).files()
	if err != nil {
		t.Fatal(err)
	}
	lines := 0
	for name, content := range files {
		if !strings.HasSuffix(name, ".go") {
			continue
		}
		if bytes.Contains(bytes.ToLower(content), []byte(templateName)) || bytes.Contains(content, []byte("/internal/")) {
			t.Errorf("%s has the template's name, or an internal import", name)
		}
		if !strings.HasSuffix(name, "_test.go") && name != "erase.go" && name != "archive.go" {
			lines += bytes.Count(content, []byte("\n"))
		}
	}
	if lines == 0 || lines >= 120 {
		t.Errorf("the entity, the projection and the routes have %d lines", lines)
	}
}

func TestOneFileInTheWayStopsItAll(t *testing.T) {
	service := polls(t)
	service.Dir = t.TempDir()
	own := filepath.Join(service.Dir, "main.go")
	if err := os.WriteFile(own, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := service.Write()
	left, _ := os.ReadDir(service.Dir)
	if content, _ := os.ReadFile(own); err == nil || len(left) != 1 || string(content) != "mine" {
		t.Errorf("got %v, and the folder has %v with %q", err, left, content)
	}
}

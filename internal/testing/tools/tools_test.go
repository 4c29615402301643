package tools

import (
	"context"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyAFetchThatWorksIsKept(t *testing.T) {
	home := filepath.Join(t.TempDir(), "a home")
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", home)
	script := "#!/bin/sh\nexit 1\n"
	tool := Tool{Name: "saw", installed: []string{"false"}, program: "saw", fetch: func(_ context.Context, folder string) error {
		return os.WriteFile(filepath.Join(folder, "saw"), []byte(script), 0o700)
	}}
	folder, _ := tool.folder()

	err := tool.Fetch(t.Context())
	if left, _ := os.ReadDir(filepath.Dir(folder)); err == nil || len(left) > 0 || tool.Find() != nil {
		t.Errorf("fetching a broken program gave %v, and left %v", err, left)
	}
	script = "#!/bin/sh\n"
	if err := tool.Fetch(t.Context()); err != nil || len(tool.Find()) != 1 || tool.Find()[0] != filepath.Join(folder, "saw") {
		t.Errorf("fetching gave %v, and then %q was found", err, tool.Find())
	}
	if tool.installed = []string{"false", "env true"}; len(tool.Find()) != 2 {
		t.Errorf("it found %q; want the installed one", tool.Find())
	}
}

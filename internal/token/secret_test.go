package token_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chirper/chirper/internal/token"
)

func TestProcessesThatRaceGetOneSecret(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "secret")
	secrets := make([]string, 16)
	var all sync.WaitGroup
	for i := range secrets {
		all.Go(func() {
			secret, err := token.LoadSecret(path)
			if secrets[i] = string(secret); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	info, err := os.Stat(path)
	if distinct := slices.Compact(secrets); len(distinct) != 1 || err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("%d secrets in a file %v (%v)", len(distinct), info, err)
	}
}

func TestASecretAsAnEditorSavesIt(t *testing.T) {
	read := func(content string) (string, error) {
		path := filepath.Join(t.TempDir(), "secret")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		secret, err := token.LoadSecret(path)
		return string(secret), err
	}
	if got, err := read("\ufeff0123456789abcdef \r\n\r\n"); got != "0123456789abcdef" {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := read("\n"); err == nil || !strings.Contains(err.Error(), "shorter than 16") {
		t.Errorf("an empty secret gave %v", err)
	}
}

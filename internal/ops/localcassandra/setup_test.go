package localcassandra

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// script writes a stand-in for a program, and returns its folder.
func script(t *testing.T, name, body string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+body), 0o700); err != nil {
		t.Fatal(err)
	}
	return dir
}

func emptyCache(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
}

func quiet(string) {}

func TestFindJavaPassesOverOtherVersions(t *testing.T) {
	newer := script(t, "java", `echo 'openjdk version "25.0.1" 2025-10-21' >&2`)
	right := script(t, "java", `echo 'openjdk version "17.0.15" 2025-04-15' >&2`)
	want := filepath.Join(right, "java")
	t.Setenv("JAVA_HOME", "")

	t.Setenv("PATH", newer+":"+right)
	if got, err := findJava(t.Context(), nil); got != want {
		t.Errorf("later on PATH: found %q (%v), want %s", got, err, want)
	}
	t.Setenv("PATH", newer)
	if got, err := findJava(t.Context(), []string{filepath.Join(right, "*")}); got != want {
		t.Errorf("in a usual place: found %q (%v), want %s", got, err, want)
	}
	if _, err := findJava(t.Context(), nil); !errors.Is(err, ErrNotInstalled) || !strings.Contains(err.Error(), "openjdk-17") {
		t.Errorf("with only a newer Java the error is %v, want what to install", err)
	}
}

func TestAFetchThatIsCutOffLeavesNothingThatLooksComplete(t *testing.T) {
	emptyCache(t)
	t.Setenv("PATH", script(t, "mvn", `mkdir jars; touch jars/first.jar; echo '[ERROR] connection reset'; echo '[ERROR] see the help'; exit 1`))
	if _, err := fetch(t.Context(), quiet); err == nil || !strings.HasSuffix(err.Error(), "connection reset") {
		t.Fatalf("the error is %v, want Maven's first", err)
	}

	t.Setenv("PATH", script(t, "mvn", `mkdir jars && touch jars/second.jar`))
	jars, err := fetch(t.Context(), quiet)
	if err != nil {
		t.Fatal(err)
	}
	if files, _ := os.ReadDir(jars); len(files) != 1 || files[0].Name() != "second.jar" {
		t.Errorf("the cache holds %v, want only what the second fetch brought", files)
	}
}

func TestFetchesAtOnceRunMavenOnce(t *testing.T) {
	emptyCache(t)
	t.Setenv("PATH", script(t, "mvn", `echo run >> "$HOME/runs"; mkdir jars; sleep 0.3; touch jars/last.jar`))
	var fetches sync.WaitGroup
	for range 4 {
		fetches.Go(func() {
			if jars, err := fetch(t.Context(), quiet); err != nil || !exists(filepath.Join(jars, "last.jar")) {
				t.Errorf("a fetch returned before the last jar was there: %v", err)
			}
		})
	}
	fetches.Wait()
	if runs, _ := os.ReadFile(filepath.Join(os.Getenv("HOME"), "runs")); string(runs) != "run\n" {
		t.Errorf("Maven's runs: %q", runs)
	}

	t.Setenv("PATH", "")
	if _, err := fetch(t.Context(), quiet); err != nil {
		t.Errorf("a full cache still needs Maven: %v", err)
	}
}

func TestANodeThatDiesAtStartSaysWhy(t *testing.T) {
	java := script(t, "java", `echo 'WARNING: harmless'; echo 'ERROR the disk is full'; exit 3`)
	dir := t.TempDir()
	cluster, err := configure(program{java: filepath.Join(java, "java")}, dir, 1, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := cluster.Launch(t.Context(), quiet); err == nil || !strings.Contains(err.Error(), "the disk is full: see system.log under "+dir) {
		t.Errorf("Launch returned %v", err)
	}
}

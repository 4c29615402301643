package localcassandra

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/chirper/chirper/internal/ops/tether"
)

// Version is the release of Apache Cassandra that runs.
const Version = "5.0.9"

//go:embed files/pom.xml
var pom []byte

// fetch returns the folder of Cassandra's jars in the user's cache, and fills it the first time.
// The folder appears by a rename, so if it exists it is complete.
func fetch(ctx context.Context, progress func(string)) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("find a place for Cassandra's jars: %w", err)
	}
	jars := filepath.Join(cache, "chirper", "cassandra-"+Version)
	if exists(jars) {
		return jars, nil
	}
	if _, err := exec.LookPath("mvn"); err != nil {
		return "", fmt.Errorf(`fetching Cassandra needs Maven, which %w: run "apt install maven" or "brew install maven"`, ErrNotInstalled)
	}
	if err := os.MkdirAll(filepath.Dir(jars), 0o750); err != nil {
		return "", err
	}

	defer report(progress, "fetching Apache Cassandra "+Version+" through Maven (67 MB, once)")()
	lock := flock.New(jars + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return "", err
	}
	defer lock.Close()
	if exists(jars) {
		return jars, nil // Another process fetched them while this one waited for the lock.
	}
	return jars, download(ctx, jars)
}

func download(ctx context.Context, jars string) error {
	partial := jars + ".partial"
	if err := os.RemoveAll(partial); err != nil {
		return err
	}
	if err := os.Mkdir(partial, 0o750); err != nil {
		return err
	}
	defer os.RemoveAll(partial)
	if err := os.WriteFile(filepath.Join(partial, "pom.xml"), pom, 0o600); err != nil {
		return err
	}

	var output bytes.Buffer
	maven := exec.CommandContext(ctx, "mvn", "--batch-mode", "--quiet", "--strict-checksums", "dependency:copy-dependencies",
		"-Dcassandra.version="+Version, "-DincludeScope=runtime", "-DoutputDirectory=jars")
	maven.Dir, maven.Stdout, maven.Stderr, maven.WaitDelay = partial, &output, &output, time.Second
	if err := tether.Run(maven); err != nil {
		return fmt.Errorf("fetch Cassandra: check the network and Maven's settings, then try again: mvn: %s", firstError(output.Bytes(), err.Error()))
	}
	return os.Rename(filepath.Join(partial, "jars"), jars)
}

// firstError picks the cause from the output of a Java program, which goes on for pages after it.
func firstError(output []byte, otherwise string) string {
	for line := range bytes.Lines(output) {
		if bytes.Contains(line, []byte("ERROR")) {
			return string(bytes.TrimSpace(line))
		}
	}
	return otherwise
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

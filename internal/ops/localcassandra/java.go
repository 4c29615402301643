package localcassandra

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// ErrNotInstalled is in every error that installing Java or Maven would cure.
var ErrNotInstalled = errors.New("is not installed")

// javaPlaces are where package managers and installers put a JDK.
var javaPlaces = []string{
	"/usr/lib/jvm/*/bin/java",
	"/usr/lib64/jvm/*/bin/java",
	"/Library/Java/JavaVirtualMachines/*/Contents/Home/bin/java",
	"/opt/homebrew/opt/openjdk@17/bin/java",
	"/usr/local/opt/openjdk@17/bin/java",
	"$HOME/Library/Java/JavaVirtualMachines/*/Contents/Home/bin/java",
	"$HOME/.sdkman/candidates/java/*/bin/java",
	"$HOME/.jdks/*/bin/java",
}

// findJava returns the first Java 17 among JAVA_HOME, PATH and the places given. It passes over
// newer ones, on which Cassandra 5.0 dies at start.
func findJava(ctx context.Context, places []string) (string, error) {
	var candidates []string
	if home := os.Getenv("JAVA_HOME"); home != "" {
		candidates = append(candidates, filepath.Join(home, "bin", "java"))
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(dir) {
			candidates = append(candidates, filepath.Join(dir, "java"))
		}
	}
	for _, place := range places {
		matches, _ := filepath.Glob(os.ExpandEnv(place))
		candidates = append(candidates, matches...)
	}
	for _, java := range candidates {
		banner, err := exec.CommandContext(ctx, java, "-version").CombinedOutput()
		if err == nil && bytes.Contains(banner, []byte(`version "17`)) {
			return java, nil
		}
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	return "", fmt.Errorf(`a local Cassandra needs Java 17, which %w: run "apt install openjdk-17-jre-headless" `+
		`or "brew install openjdk@17", or point JAVA_HOME at one`, ErrNotInstalled)
}

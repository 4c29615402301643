package docs_test

import (
	"strings"
	"testing"
)

func TestTheTourTakesAtMost15FilesAnd1500Lines(t *testing.T) {
	files, lines := find("(?m)^\\| \\d+ \\| \\[`([^`]+)`\\]", read(t, "docs/tour.md")), 0
	for _, file := range files {
		lines += strings.Count(read(t, file), "\n")
	}
	if len(files) != 15 || lines >= 1500 {
		t.Errorf("the tour has %d files with %d lines", len(files), lines)
	}
}

package report

import (
	"bufio"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/chirper/chirper/internal/ops/chaos/history"
)

// Keep writes what it takes to study a failure, as JSON lines.
func Keep(dir string, h *history.History, logs []history.Log) error {
	var events []history.Event
	for _, log := range logs {
		events = append(events, log.Events...)
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "began.txt"), []byte(h.Began.UTC().Format(time.RFC3339Nano)+"\n"), 0o600),
		writeLines(filepath.Join(dir, "operations.jsonl"), h.Ops),
		writeLines(filepath.Join(dir, "faults.jsonl"), h.Faults),
		writeLines(filepath.Join(dir, "restores.jsonl"), h.Restores),
		writeLines(filepath.Join(dir, "readers.jsonl"), h.Readers),
		writeLines(filepath.Join(dir, "events.jsonl"), events))
}

func writeLines[T any](path string, items []T) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	lines := json.NewEncoder(out)
	for _, item := range items {
		if err := lines.Encode(item); err != nil {
			return errors.Join(err, file.Close())
		}
	}
	return errors.Join(out.Flush(), file.Close())
}

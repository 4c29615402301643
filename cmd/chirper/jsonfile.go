package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// writeJSONFile replaces a file in one step, so that neither a reader nor a crash meets half of it.
func writeJSONFile(path string, value any) error {
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path))
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(json.NewEncoder(draft).Encode(value), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

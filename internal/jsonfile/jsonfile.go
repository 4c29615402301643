// Package jsonfile writes small files of state.
package jsonfile

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
)

// Write replaces a file in one step, so that neither a reader nor a crash meets half of it.
func Write(path string, value any) error {
	temporary, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path))
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	if err := errors.Join(json.NewEncoder(temporary).Encode(value), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}

package token

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const minSecret = 16

// ReadSecret reads a deployment's secret. White space around it and a byte-order mark don't count,
// so a copy that went through an editor signs the same tokens.
func ReadSecret(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	secret := bytes.TrimSpace(bytes.TrimPrefix(content, []byte("\ufeff")))
	if len(secret) < minSecret {
		return nil, fmt.Errorf("the secret in %s is shorter than %d bytes: delete the file to get a random one", path, minSecret)
	}
	return secret, nil
}

// LoadSecret is ReadSecret, but creates a random secret if the file is absent. Processes that race
// to create it all get the same one.
func LoadSecret(path string) ([]byte, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := createSecret(path); err != nil {
			return nil, fmt.Errorf("create the secret: %w", err)
		}
	}
	return ReadSecret(path)
}

// createSecret links a finished file into place: a link is atomic, and fails if another got there first.
func createSecret(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".secret")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = fmt.Fprintln(temp, rand.Text()+rand.Text())
	if err = errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	if err := os.Link(temp.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

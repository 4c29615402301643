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

var byteOrderMark = []byte("\ufeff")

// ReadSecret reads a deployment's secret. White space around it and a byte-order mark don't count,
// so a copy that went through an editor signs the same tokens.
func ReadSecret(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	trimmed := bytes.TrimSpace(bytes.TrimPrefix(content, byteOrderMark))
	if len(trimmed) < minSecret {
		return nil, fmt.Errorf("the secret in %s is shorter than %d bytes: delete the file to get a random one", path, minSecret)
	}
	return trimmed, nil
}

// LoadSecret is ReadSecret, but creates a random secret if the file is absent. Processes that race
// to create it all get the same one.
func LoadSecret(path string) ([]byte, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := writeSecret(path, randomSecret(), os.Link); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("create the secret: %w", err)
		}
	}
	return ReadSecret(path)
}

func randomSecret() secret { return secret(rand.Text() + rand.Text()) }

// writeSecret puts a finished file in place in one step: with os.Rename, or with os.Link, which fails if
// another got there first.
func writeSecret(path string, s secret, place func(from, to string) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".secret")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = fmt.Fprintln(temp, string(s))
	if err = errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return place(temp.Name(), path)
}

package token

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/chirper/chirper/internal/jsonfile"
)

// A retired secret is accepted for a little longer, since processes stop signing with it one by one.
const retirement = time.Minute

// RingPath returns the file in which rotations list the secrets. The secret's own file holds just the common
// one, because a program of the first release takes that whole file for the secret.
func RingPath(path string) string { return path + ".keys" }

// An entry is one secret in that list.
type entry struct {
	Secret secret    `json:"secret"`
	From   time.Time `json:"from,omitzero"`  // when it starts to sign
	Until  time.Time `json:"until,omitzero"` // when it stops being accepted
}

func (e entry) equal(other entry) bool {
	return bytes.Equal(e.Secret, other.Secret) && e.From.Equal(other.From)
}

// readRing returns the accepted secrets, and which is the common one. A list that lacks the common secret
// is ignored, so replacing that one file ends every token in one step.
func readRing(path string) (entries []entry, common int, _ error) {
	list, err := os.ReadFile(RingPath(path))
	if err == nil {
		err = json.Unmarshal(bytes.TrimPrefix(list, byteOrderMark), &entries)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, 0, fmt.Errorf("can't read the rotated secrets in %s: %w", RingPath(path), err)
	}
	own, err := ReadSecret(path)
	if err != nil {
		return nil, 0, err
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool {
		return len(e.Secret) < minSecret || !e.Until.IsZero() && e.Until.Before(time.Now())
	})
	if common = slices.IndexFunc(entries, func(e entry) bool { return bytes.Equal(e.Secret, own) }); common < 0 {
		return []entry{{Secret: own}}, 0, nil
	}
	return entries, common, nil
}

// Rotate adds a secret, which is accepted at once and signs from a given time. Every token stays good.
func Rotate(path string, from time.Time) error {
	entries, _, err := readRing(path)
	if err != nil {
		return err
	}
	return jsonfile.Write(RingPath(path), append(entries, entry{Secret: randomSecret(), From: from.UTC()}))
}

// Revoke puts one new secret in the place of all, which ends every token.
func Revoke(path string) error {
	if _, err := os.Stat(path); err != nil {
		return err
	}
	if err := writeSecret(path, randomSecret(), os.Rename); err != nil {
		return err
	}
	if err := os.Remove(RingPath(path)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Retire gives up the secrets whose sessions have all expired. The oldest that remains becomes the common one.
func Retire(path string) (retired int, _ error) {
	entries, common, err := readRing(path)
	if err != nil {
		return 0, err
	}
	for ; common+1 < len(entries) && time.Since(entries[common+1].From) > SessionLife; common++ {
		entries[common].Until = time.Now().Add(retirement).UTC()
		retired++
	}
	if retired == 0 {
		return 0, nil
	}
	if err := writeSecret(path, entries[common].Secret, os.Rename); err != nil {
		return 0, err
	}
	return retired, jsonfile.Write(RingPath(path), entries)
}

package backup

import (
	"bytes"
	"encoding/json"

	"github.com/chirper/chirper/eventstore/internal/storage"
)

// WithChecks gives each line of an export the check that fits it, so that a fuzzer gets past those.
func WithChecks(file []byte) (checked []byte) {
	for text := range bytes.Lines(file) {
		var l line
		if json.Unmarshal(text, &l) == nil {
			l.Check = l.checksum()
			text = append(storage.Marshal(l), '\n')
		}
		checked = append(checked, text...)
	}
	return checked
}

package eventstore

import fastjson "github.com/segmentio/encoding/json"

// Commits and frames are most of what a busy process encodes, and this library does it several times
// faster. Payloads, states and rows are the caller's types, so they get the standard library: this one
// misreads the fields of an embedded pointer.

// mustJSON encodes this package's own types, which can't fail.
func mustJSON(v any) []byte {
	data, err := fastjson.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

func decodeOwn(data []byte, v any) error { return fastjson.Unmarshal(data, v) }

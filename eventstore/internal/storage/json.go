package storage

import fastjson "github.com/segmentio/encoding/json"

// Commits and frames are most of what a busy process encodes, and this library does it several times
// faster. Payloads, states and rows are the caller's types, so they get the standard library: this one
// misreads the fields of an embedded pointer.

// Marshal encodes the event store's own types, which can't fail.
func Marshal(v any) []byte {
	data, err := fastjson.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// Unmarshal decodes the event store's own types.
func Unmarshal(data []byte, v any) error { return fastjson.Unmarshal(data, v) }

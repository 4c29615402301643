package typeschema

import (
	"encoding/json"
	"net/netip"
	"reflect"
	"testing"
	"time"
)

type base struct {
	ID   string `json:"id"`
	Text int    `json:"text"` // hidden by the outer field
}

type node struct {
	base
	Text     string `json:"text,omitempty"`
	Untagged bool
	Skipped  string `json:"-"`
	Count    uint8
	At       *time.Time
	Addr     netip.Addr
	Raw      json.RawMessage
	Bytes    []byte
	Scores   map[string]float64
	Children []node
}

func TestOf(t *testing.T) {
	const want = `{"type": "object", "required": ["Addr", "At", "Bytes", "Children", "Count", "Raw", "Scores", "Untagged", "id"], "properties": {
		"id": {"type": "string"}, "text": {"type": "string"}, "Untagged": {"type": "boolean"}, "Count": {"type": "integer"},
		"At": {"type": ["string", "null"], "format": "date-time"}, "Addr": {"type": "string"}, "Raw": {},
		"Bytes": {"type": ["string", "null"], "contentEncoding": "base64"},
		"Scores": {"type": ["object", "null"], "additionalProperties": {"type": "number"}},
		"Children": {"type": ["array", "null"], "items": {}}}}`
	got, _ := json.Marshal(Of(reflect.TypeFor[*node]()))
	var a, b any
	if json.Unmarshal(got, &a) != nil || json.Unmarshal([]byte(want), &b) != nil || !reflect.DeepEqual(a, b) {
		t.Errorf("got %s", got)
	}
}

package eventtest

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
)

func TestSamples(t *testing.T) {
	boats := Samples(t, config, boat, "testdata/events.jsonl")
	if !maps.Equal(boats["dinghy"], seats{"wren": true, "finch": true}) {
		t.Errorf("the boats are %v", boats)
	}
}

func TestSamplesThatNoLongerLoadAreCaught(t *testing.T) {
	const good = "\ufeff" + `{"key":"dinghy","type":"Booked","data":{"guest":"wren","note":""}}` + "\r\n\r\n"
	for want, lines := range map[string]string{
		"events.jsonl:3: Hired no longer loads": good + `{"key":"dinghy","type":"Hired","data":{}}`,
		"Booked no longer loads":                `{"key":"dinghy","type":"Booked","data":{"guest":7}}`,
		"Reserved no longer loads":              `{"key":"dinghy","type":"Reserved","data":{"name":7}}`,
		"data.name of Booked is no longer read": `{"key":"dinghy","type":"Booked","data":{"name":"wren"}}`,
		"data.bags[0].kg of Booked":             `{"key":"dinghy","type":"Booked","data":{"guest":"wren","bags":[{"kg":3}]}}`,
		"has no sample of Booked":               "",
		"not an event in JSON":                  "Booked wren",
		`needs "key", "type" and "data"`:        `{"type":"Booked"}`,
	} {
		path := filepath.Join(t.TempDir(), "events.jsonl")
		if err := os.WriteFile(path, []byte(lines), 0o600); err != nil {
			t.Fatal(err)
		}
		fails(t, want, func(t testing.TB) { Samples(t, config, boat, path) })
	}
}

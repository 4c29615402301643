package apidoc

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/chirper/chirper/eventstore"
	"github.com/chirper/chirper/internal/locator"
)

const openAPIFragment = `
paths:
  /api/notes/{owner}:
    parameters: [{name: owner, in: path, required: true, description: Whose notes., schema: {type: string}}]
    get:
      operationId: signUp
      security: [{session: []}, {key: []}]
      parameters: [{$ref: "#/components/parameters/Limit"}]
      responses:
        200:
          description: The notes.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Chirp"}}}}
        default: {$ref: "#/components/responses/Problem"}
components:
  securitySchemes:
    key: {type: http, scheme: bearer}
  schemas:
    Chirp: {type: object, properties: {day: {type: string, examples: [2026-01-31]}, by: {$ref: "#/components/schemas/UserId"}}}
`

const asyncAPIFragment = `{
	"channels": {"updates": {"address": "/api/notes/{id}/live", "messages": {"Note": {"payload": {"type": "string"}}}}},
	"operations": {"sendUpdates": {"action": "send", "channel": {"$ref": "#/channels/updates"}, "messages": [{"$ref": "#/channels/updates/messages/Note"}]}}
}`

type noteWritten struct {
	Text string `json:"text"`
}

func (noteWritten) EventType() string { return "NoteWritten" }

func notes(openAPI, asyncAPI string) Service {
	contract := locator.NewContract([]byte(openAPI), []byte(asyncAPI), []eventstore.Payload{noteWritten{}})
	return Service{Name: "notes", Contract: *contract, Routes: []string{
		"GET /api/notes/{id}", "PUT /api/notes/{id}/{item:[a-z]{1,9}}", "GET /api/notes/{id}/live", "GET /api/streams/notes",
	}}
}

// polls describes nothing, and has a method on a path of the friend service.
var polls = Service{Name: "polls", Routes: []string{"OPTIONS /api/users/{voter}", "GET /api/polls/*", "CONNECT /api/polls/*", "GET /api/streams/polls"}}

// merge also checks what holds of any result: the encodings agree, all references resolve, and nothing
// that is built in has changed.
func merge(t *testing.T, services ...Service) (openAPI, asyncAPI object, leftOut []error) {
	t.Helper()
	merged, err := Merge(services)
	if err != nil {
		t.Fatal(err)
	}
	check := func(document Document, base object) object {
		parsed := mustParse(string(document.YAML))
		if !reflect.DeepEqual(parsed, mustParse(string(document.JSON))) {
			t.Error("the YAML and the JSON differ")
		}
		walk(parsed, func(o object) {
			if resolve(parsed, o) == nil {
				t.Errorf("%v leads nowhere", o)
			}
		})
		for section, components := range sorted(base["components"]) {
			for name, want := range sorted(components) {
				if !reflect.DeepEqual(lookUp(parsed, "#/components/"+section+"/"+name), want) {
					t.Errorf("the built-in %s/%s changed", section, name)
				}
			}
		}
		return parsed
	}
	widened := clone(builtIn().openAPI)
	widen(widened)
	return check(merged.OpenAPI, widened), check(merged.AsyncAPI, builtIn().asyncAPI), merged.LeftOut
}

func wantAt(t *testing.T, document object, want map[string]any) {
	t.Helper()
	for pointer, value := range want {
		if got := lookUp(document, "#/"+pointer); fmt.Sprint(got) != fmt.Sprint(value) {
			t.Errorf("%s is %v, not %v", pointer, got, value)
		}
	}
}

func TestWithNoOutsideServiceTheDocumentsAreTheFiles(t *testing.T) {
	merged, err := Merge(nil)
	for name, got := range map[string][]byte{"openapi.yaml": merged.OpenAPI.YAML, "asyncapi.yaml": merged.AsyncAPI.YAML} {
		if file, _ := os.ReadFile("../../contracts/" + name); err != nil || !bytes.Equal(got, file) {
			t.Errorf("%s differs (%v)", name, err)
		}
	}
}

func TestMerge(t *testing.T) {
	openAPI, asyncAPI, leftOut := merge(t, notes(openAPIFragment, asyncAPIFragment), polls)
	if leftOut != nil {
		t.Fatal(leftOut)
	}
	const list = "paths/~1api~1notes~1{owner}/get/"
	wantAt(t, openAPI, map[string]any{
		list + "operationId":              "notes.signUp",
		list + "parameters/0/description": "Whose notes.",
		list + "security":                 "[map[session:[]] map[notes.key:[]]]",
		list + "responses/200/content/application~1json/schema/items/$ref": "#/components/schemas/notes.Chirp",
		"components/schemas/notes.Chirp/properties/day/examples/0":         "2026-01-31",
		"paths/~1api~1notes~1{id}~1{item}/put/parameters/1/name":           "item",
		"paths/~1api~1notes~1{id}~1live":                                   nil,
		"paths/~1api~1streams~1notes":                                      nil,
		"paths/~1api~1users~1{id}/options/parameters/0/name":               "id",
		"components/schemas/Problem/properties/code/enum":                  nil,
		"paths/~1api~1polls~1{rest}/get/tags":                              "[polls]",
	})
	wantAt(t, asyncAPI, map[string]any{
		"channels/updates/address":                  "/api/activity/{id}/updates",
		"channels/notes.updates/parameters":         "map[id:map[]]",
		"operations/notes.sendUpdates/channel/$ref": "#/channels/notes.updates",
		"channels/notesLog/messages/NoteWritten/payload/allOf/1/properties/data/properties/text/type": "string",
		"channels/pollsLog/messages/Event/payload/$ref":                                               "#/components/schemas/Event",
		"operations/sendPollsLog/action":                                                              "send",
	})
}

func TestABadFragmentIsLeftOutAndHarmsNothingElse(t *testing.T) {
	get := func(operation string) Service {
		return notes("components: {schemas: {Fine: {}}}\npaths: {'/api/notes/{id}': {get: "+operation+"}}", "")
	}
	for cause, service := range map[string]Service{
		"line 2":                         notes("paths:\n\t- x", ""),
		"must be an object":              notes("a sentence", ""),
		"/path":                          notes("path: {}", ""),
		"GET /api/users/{id}, which":     notes("paths: {'/api/users/{id}': {get: {}}}", ""),
		"described twice":                notes("paths: {'/api/notes/{a}': {get: {}}, '/api/notes/{b}': {get: {}}}", ""),
		"unsupported value":              notes("x-size: .inf", ""),
		`"#/components/schemas/A" leads`: notes("components: {schemas: {A: {$ref: '#/components/schemas/A'}}}", ""),
		"/A/type":                        notes("components: {schemas: {A: {type: text}}}", ""),
		"missing property 'description'": get("{responses: {200: {}}}"),
		"responses/Gone":                 get("{responses: {200: {$ref: '#/components/responses/Gone'}}}"),
		"does not match pattern":         get("{responses: {200: {$ref: '#/components/schemas/Chirp'}}}"),
		"other.yaml":                     get("{parameters: [{name: q, in: query, schema: {$ref: other.yaml}}]}"),
		"no parameter {item}":            get("{parameters: [{name: item, in: path, schema: {}}]}"),
		`no security scheme "oauth"`:     get("{security: [{oauth: []}]}"),
		"GET /api/presence, which":       notes("", "channels: {a: {address: /api/presence}}"),
		"missing property 'address'":     notes("", "channels: {a: {}}"),
	} {
		openAPI, asyncAPI, leftOut := merge(t, service, polls)
		if len(leftOut) != 1 || !strings.Contains(leftOut[0].Error(), cause) {
			t.Errorf("got %v, want %s", leftOut, cause)
			continue
		}
		if !strings.Contains(fmt.Sprint(openAPI["info"], asyncAPI["info"]), leftOut[0].Error()) {
			t.Errorf("%s: the documents don't say why", cause)
		}
		routes := operationRoutes(openAPI)
		if !slices.Contains(routes, "GET /api/notes/{id}") || !slices.Contains(routes, "GET /api/polls/{rest}") {
			t.Errorf("%s: the routes are %v", cause, routes)
		}
		wantAt(t, openAPI, map[string]any{"components/schemas/notes.Fine": nil})
		wantAt(t, asyncAPI, map[string]any{"channels/notesLog/messages/NoteWritten/name": "NoteWritten"})
	}
}

// The rules for fragments must allow all that Chirper's own documents use.
func TestTheBuiltInDocumentsAreValidFragments(t *testing.T) {
	for kind, document := range map[string]object{"OpenAPI": builtIn().openAPI, "AsyncAPI": builtIn().asyncAPI} {
		document = clone(document)
		delete(asObject(document["components"]), "channelBindings")
		if err := validate(kind, document); err != nil {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestASocketAndAProblemCodeAreListedWithNoFragment(t *testing.T) {
	s := notes("", "")
	s.Contract.Sockets, s.Contract.Problems = []string{"/api/notes/{id}/live"}, map[string]int{"list_full": 409}
	openAPI, asyncAPI, _ := merge(t, s)
	if socket := "GET /api/notes/{id}/live"; !slices.Contains(channelRoutes(asyncAPI), socket) || slices.Contains(operationRoutes(openAPI), socket) {
		t.Errorf("the sockets are %q, and the operations %q", channelRoutes(asyncAPI), operationRoutes(openAPI))
	}
	if tags := fmt.Sprint(openAPI["tags"]); !strings.Contains(tags, "`list_full` (409)") {
		t.Errorf("the tags are %s", tags)
	}
}

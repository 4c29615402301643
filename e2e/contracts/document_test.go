// Package contracts_test holds a running system against the documents that its gateway serves.
package contracts_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/chirper/chirper/internal/testing/apitest"
)

// A node is a place in a document.
type node struct {
	root     any
	compiler *jsonschema.Compiler
	pointer  string
	value    any
}

func fetch(t *testing.T, c apitest.Client, path string) node {
	t.Helper()
	root, err := jsonschema.UnmarshalJSON(bytes.NewReader(c.Do(http.MethodGet, path, nil).Want(t, http.StatusOK).Body))
	if err != nil {
		t.Fatal(err)
	}
	closeObjects(root)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("urn:contract", root); err != nil {
		t.Fatal(err)
	}
	return node{root: root, compiler: compiler, value: root}
}

// closeObjects makes a field that isn't described an error. The documents can't say that themselves,
// since clients must accept fields that are added later.
func closeObjects(value any) {
	switch v := value.(type) {
	case map[string]any:
		if v["type"] == "object" && v["properties"] != nil {
			v["additionalProperties"] = false
		}
		closeObjects(slices.Collect(maps.Values(v)))
	case []any:
		for _, item := range v {
			closeObjects(item)
		}
	}
}

// at goes down by keys, and follows references.
func (n node) at(keys ...string) node {
	for _, key := range keys {
		object, _ := n.value.(map[string]any)
		n.pointer += "/" + strings.NewReplacer("/", "~1", "{", "%7B", "}", "%7D").Replace(key)
		n.value = object[key]
		n = n.resolved()
	}
	return n
}

func (n node) resolved() node {
	object, _ := n.value.(map[string]any)
	if ref, isRef := object["$ref"].(string); isRef {
		n.pointer, n.value = "", n.root
		return n.at(strings.Split(ref, "/")[1:]...)
	}
	return n
}

func (n node) keys() []string {
	object, _ := n.value.(map[string]any)
	return slices.Sorted(maps.Keys(object))
}

func (n node) items() (items []node) {
	list, _ := n.value.([]any)
	for i, item := range list {
		items = append(items, node{n.root, n.compiler, n.pointer + "/" + strconv.Itoa(i), item}.resolved())
	}
	return items
}

func (n node) text() string {
	text, _ := n.value.(string)
	return text
}

// validate takes the node as a schema.
func (n node) validate(content []byte) error {
	schema, err := n.compiler.Compile("urn:contract#" + n.pointer)
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(content))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}

// A checklist is what a document describes and no test has seen yet.
type checklist map[string]bool

func (c checklist) wantEmpty(t *testing.T) {
	t.Helper()
	if len(c) > 0 {
		t.Errorf("described, but never seen:\n%s", strings.Join(slices.Sorted(maps.Keys(c)), "\n"))
	}
}

func encode(value any) []byte {
	content, _ := json.Marshal(value)
	return content
}

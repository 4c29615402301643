package apidoc

import (
	"encoding/json"
	"errors"
	"iter"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// An object is a part of a document, as JSON has it.
type object = map[string]any

// parse reads YAML or JSON.
func parse(text string) (parsed object, err error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil || len(root.Content) == 0 {
		return nil, err
	}
	if root.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("it must be an object, with keys such as components")
	}
	keepAsText(&root)
	if err := root.Decode(&parsed); err != nil {
		return nil, err
	}
	_, err = json.Marshal(parsed)
	return parsed, err
}

func mustParse(text string) object {
	parsed, err := parse(text)
	if err != nil {
		panic(err)
	}
	return parsed
}

// keepAsText makes strings of what JSON has no other form for: dates, and keys such as an unquoted 200.
func keepAsText(node *yaml.Node) {
	for i, child := range node.Content {
		isKey := node.Kind == yaml.MappingNode && i%2 == 0
		if child.Kind == yaml.ScalarNode && (isKey && child.Tag != "!!merge" || child.Tag == "!!timestamp") {
			child.Tag = "!!str"
		}
		keepAsText(child)
	}
}

// overlay makes a YAML node equal to a value, and keeps the order and style of what has not changed.
func overlay(node *yaml.Node, value any) error {
	var current any
	if err := node.Decode(&current); err != nil || reflect.DeepEqual(current, value) {
		return err
	}
	fields, isObject := value.(object)
	if !isObject || node.Kind != yaml.MappingNode {
		return node.Encode(value)
	}
	added := maps.Clone(fields)
	var content []*yaml.Node
	for pair := range slices.Chunk(node.Content, 2) {
		if _, kept := fields[pair[0].Value]; kept {
			content = append(content, pair...)
			delete(added, pair[0].Value)
		}
	}
	for key := range sorted(added) {
		content = append(content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: key}, new(yaml.Node))
	}
	node.Content = content
	for pair := range slices.Chunk(content, 2) {
		if err := overlay(pair[1], fields[pair[0].Value]); err != nil {
			return err
		}
	}
	return nil
}

func clone[T any](value T) T {
	switch v := any(value).(type) {
	case object:
		copied := make(object, len(v))
		for key, field := range v {
			copied[key] = clone(field)
		}
		return any(copied).(T)
	case []any:
		copied := make([]any, len(v))
		for i, item := range v {
			copied[i] = clone(item)
		}
		return any(copied).(T)
	}
	return value
}

// child returns the object under a key, which it creates if there is none.
func child(parent object, key string) object {
	if parent[key] == nil {
		parent[key] = object{}
	}
	return asObject(parent[key])
}

// These return the zero value for a value of another type.
func asObject(value any) object { o, _ := value.(object); return o }
func asList(value any) []any    { l, _ := value.([]any); return l }
func asText(value any) string   { s, _ := value.(string); return s }

// sorted yields an object's fields by key, so that the same services always give the same document.
func sorted(value any) iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, key := range slices.Sorted(maps.Keys(asObject(value))) {
			if !yield(key, asObject(value)[key]) {
				return
			}
		}
	}
}

// walk calls visit with every object in a value.
func walk(value any, visit func(object)) {
	if o := asObject(value); o != nil {
		visit(o)
	}
	for _, field := range sorted(value) {
		walk(field, visit)
	}
	for _, item := range asList(value) {
		walk(item, visit)
	}
}

func ref(pointer string) object { return object{"$ref": "#/" + pointer} }

// lookUp returns what a reference such as "#/components/schemas/Note" points to, or nil.
func lookUp(document object, reference string) (value any) {
	pointer, local := strings.CutPrefix(reference, "#/")
	pointer, err := url.PathUnescape(pointer)
	if !local || err != nil {
		return nil
	}
	value = document
	for key := range strings.SplitSeq(pointer, "/") {
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(asList(value)) {
			value = asList(value)[i]
		} else {
			value = asObject(value)[strings.NewReplacer("~1", "/", "~0", "~").Replace(key)]
		}
	}
	return value
}

// resolve follows references to the object at their end. It is nil if there is none, as in a cycle.
func resolve(document object, value any) any {
	for range 32 {
		reference, isRef := asObject(value)["$ref"].(string)
		if !isRef {
			return value
		}
		value = lookUp(document, reference)
	}
	return nil
}

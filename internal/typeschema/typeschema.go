// Package typeschema derives a JSON Schema from a Go type, by the rules of encoding/json. It uses only
// keywords that mean the same in OpenAPI and AsyncAPI.
package typeschema

import (
	"cmp"
	"encoding"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
)

type schema = map[string]any

// Of describes what a value of type t encodes to. Where it can't tell, as with a type that has its own
// MarshalJSON or contains itself, the schema allows anything.
func Of(t reflect.Type) map[string]any {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return describe(t, nil)
}

func describe(t reflect.Type, enclosing []reflect.Type) schema {
	switch {
	case slices.Contains(enclosing, t):
		return schema{}
	case t == reflect.TypeFor[time.Time]():
		return schema{"type": "string", "format": "date-time"}
	case t == reflect.TypeFor[json.Number]():
		return schema{"type": "number"}
	case implements[json.Marshaler](t):
		return schema{}
	case implements[encoding.TextMarshaler](t):
		return schema{"type": "string"}
	}
	enclosing = append(enclosing, t)
	switch value := reflect.Zero(t); {
	case value.CanInt(), value.CanUint():
		return schema{"type": "integer"}
	case value.CanFloat():
		return schema{"type": "number"}
	}
	switch t.Kind() {
	case reflect.Bool:
		return schema{"type": "boolean"}
	case reflect.String:
		return schema{"type": "string"}
	case reflect.Pointer:
		return orNull(describe(t.Elem(), enclosing))
	case reflect.Array:
		return schema{"type": "array", "items": describe(t.Elem(), enclosing)}
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return orNull(schema{"type": "string", "contentEncoding": "base64"})
		}
		return orNull(schema{"type": "array", "items": describe(t.Elem(), enclosing)})
	case reflect.Map:
		return orNull(schema{"type": "object", "additionalProperties": describe(t.Elem(), enclosing)})
	case reflect.Struct:
		return describeStruct(t, enclosing)
	}
	return schema{}
}

func describeStruct(t reflect.Type, enclosing []reflect.Type) schema {
	properties, optional := fields(t, enclosing)
	object := schema{"type": "object", "properties": properties}
	required := slices.DeleteFunc(slices.Sorted(maps.Keys(properties)), func(name string) bool { return optional[name] })
	if len(required) > 0 {
		object["required"] = required
	}
	return object
}

// fields includes those of embedded structs, unless the struct has its own of the same name.
func fields(t reflect.Type, enclosing []reflect.Type) (properties schema, optional map[string]bool) {
	properties, optional = schema{}, map[string]bool{}
	for field := range t.Fields() {
		tag := strings.Split(field.Tag.Get("json"), ",")
		name, options := cmp.Or(tag[0], field.Name), tag[1:]
		target, isPointer := field.Type, field.Type.Kind() == reflect.Pointer
		if isPointer {
			target = target.Elem()
		}
		switch {
		case field.Tag.Get("json") == "-":
		case field.Anonymous && tag[0] == "" && target.Kind() == reflect.Struct:
			if slices.Contains(enclosing, target) {
				continue
			}
			promoted, promotedOptional := fields(target, append(enclosing, target))
			for name, property := range promoted {
				if properties[name] == nil {
					properties[name], optional[name] = property, isPointer || promotedOptional[name]
				}
			}
		case field.IsExported():
			properties[name] = describe(field.Type, enclosing)
			optional[name] = slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero")
			if slices.Contains(options, "string") {
				properties[name] = schema{} // A number or a boolean is put in quotes.
			}
		}
	}
	return properties, optional
}

func implements[Interface any](t reflect.Type) bool {
	return t.Kind() != reflect.Pointer && reflect.PointerTo(t).Implements(reflect.TypeFor[Interface]())
}

func orNull(s schema) schema {
	if name, single := s["type"].(string); single {
		s["type"] = []string{name, "null"}
	}
	return s
}

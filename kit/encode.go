package kit

import (
	"encoding/json"
	"reflect"
	"sync"

	fastjson "github.com/segmentio/encoding/json"
)

var suitsFastJSON sync.Map // reflect.Type to bool

// encoderFor picks a faster library where it can, because encoding is much of what a page costs. That
// library gets omitempty wrong behind an embedded pointer, so a type that may hold one takes the
// standard encoder.
func encoderFor[T any]() func(any) ([]byte, error) {
	t := reflect.TypeFor[T]()
	suits, known := suitsFastJSON.Load(t)
	if !known {
		suits = !mayEmbedPointer(t, map[reflect.Type]bool{})
		suitsFastJSON.Store(t, suits)
	}
	if suits.(bool) {
		return fastjson.Marshal
	}
	return json.Marshal
}

func mayEmbedPointer(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Interface:
		return true
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return mayEmbedPointer(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Anonymous && field.Type.Kind() == reflect.Pointer || mayEmbedPointer(field.Type, seen) {
				return true
			}
		}
	}
	return false
}

package eventtest

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
)

// show returns a value as it would be stored.
func show(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		return fmt.Sprintf("%+v (%v)", value, err)
	}
	return string(data)
}

func throughJSON(value, into any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// exported fails if a struct has something in a field that JSON silently leaves out.
func exported(value any) error {
	v := reflect.Indirect(reflect.ValueOf(value))
	switch value.(type) {
	case json.Marshaler, encoding.TextMarshaler:
		return nil
	}
	if v.Kind() != reflect.Struct {
		return nil
	}
	for field, content := range v.Fields() {
		if !field.IsExported() && !field.Anonymous && !content.IsZero() {
			return fmt.Errorf("the field %s of %T is not exported, so JSON leaves it out", field.Name, value)
		}
	}
	return nil
}

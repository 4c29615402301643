package eventstore

import (
	"encoding/json"
	"fmt"
	"reflect"
)

func (es *Entities[S]) encode(payload Payload) (storedEvent, error) {
	if es.types[payload.EventType()] == nil {
		return storedEvent{}, fmt.Errorf("event type %s is missing from Entity.Events", payload.EventType())
	}
	data, err := json.Marshal(payload)
	return storedEvent{Type: payload.EventType(), Data: data}, err
}

// decode fails on an unknown type: a decision on a state that lacks an event could be wrong.
func (es *Entities[S]) decode(stored storedEvent) (Payload, error) {
	e, err := es.log.upgrade(stored)
	if err != nil {
		return nil, err
	}
	if es.types[e.Type] == nil {
		return nil, fmt.Errorf("event type %s is missing from Entity.Events", e.Type)
	}
	payload := reflect.New(es.types[e.Type])
	if err := json.Unmarshal(e.Data, payload.Interface()); err != nil {
		return nil, fmt.Errorf("decode %s: %w", e.Type, err)
	}
	return payload.Elem().Interface().(Payload), nil
}

// upgrade returns a stored event in its newest shape. An upgrade to another type may lead to the next.
func (l *Log) upgrade(e storedEvent) (storedEvent, error) {
	upgrade := l.config.Upgrades[e.Type]
	if upgrade == nil {
		return e, nil
	}
	payload, err := upgrade(e.Data)
	if err != nil {
		return e, fmt.Errorf("upgrade %s: %w", e.Type, err)
	}
	newer := storedEvent{Type: payload.EventType(), Offset: e.Offset}
	if newer.Data, err = json.Marshal(payload); err != nil || newer.Type == e.Type {
		return newer, err
	}
	return l.upgrade(newer)
}

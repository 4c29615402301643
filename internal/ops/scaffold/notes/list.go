package main

import "github.com/chirper/chirper/eventstore"

// ItemWritten is the event: a user added an item, or changed its text.
type ItemWritten struct {
	Item string `json:"item"`
	Text string `json:"text"`
}

func (ItemWritten) EventType() string { return "ItemWritten" }

// A list is the state of one user's entity (the aggregate): the text of each item.
type list map[string]string

var entity = eventstore.Entity[list]{Events: append([]eventstore.Payload{ItemWritten{}}, erasureEvents...), Apply: apply}

func apply(l list, event eventstore.Payload) list {
	if l == nil {
		l = list{}
	}
	switch e := event.(type) {
	case ItemWritten:
		l[e.Item] = e.Text
	case ListErased:
		clear(l)
	}
	return l
}

// write is the decision (the command handler). It is pure: from the state, it returns a result and events.
func write(name, text string) eventstore.Decision[list, item] {
	return func(l list) (item, []eventstore.Payload, error) {
		if l[name] == text {
			return item{name, text}, nil, nil // Nothing changes, so there is no event.
		}
		return item{name, text}, []eventstore.Payload{ItemWritten{Item: name, Text: text}}, nil
	}
}

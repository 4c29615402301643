package apidoc

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

func mergeAsyncAPI(document, fragment object, s Service) error {
	for _, channel := range sorted(fragment["channels"]) {
		address := asText(asObject(channel)["address"])
		if err := checkServed(s, "GET "+address); err != nil {
			return err
		}
		names := parameterNames(address)
		for name := range sorted(asObject(channel)["parameters"]) {
			if !slices.Contains(names, name) {
				return fmt.Errorf("%s has no parameter {%s}", address, name)
			}
		}
		for _, name := range names {
			child(child(asObject(channel), "parameters"), name)
		}
	}
	for id, operation := range sorted(fragment["operations"]) {
		channel := asText(asObject(asObject(operation)["channel"])["$ref"])
		for _, message := range asList(asObject(operation)["messages"]) {
			if !strings.HasPrefix(asText(asObject(message)["$ref"]), channel+"/messages/") {
				return fmt.Errorf("the operation %s may refer only to the messages of its channel", id)
			}
		}
	}
	maps.Copy(child(document, "channels"), asObject(fragment["channels"]))
	maps.Copy(child(document, "operations"), asObject(fragment["operations"]))
	return nil
}

var (
	streamRoute = regexp.MustCompile(`^GET /api/streams/([\w-]+)$`)
	notInKeys   = regexp.MustCompile(`[^\w.-]`)
)

// addStream describes the stream of a service's log, unless its fragment has. It has a message for each
// event type, or one for any event if the service names none.
func addStream(document object, s Service) {
	for _, route := range s.Routes {
		match := streamRoute.FindStringSubmatch(route)
		if match == nil || slices.Contains(channelRoutes(document), route) {
			continue
		}
		log, messages := match[1], object{}
		for _, name := range []string{"Hello", "Batch", "CaughtUp", "Heartbeat"} {
			messages[name] = ref("components/messages/" + name)
		}
		for eventType, data := range sorted(s.Contract.Events) {
			messages[unusedKey(messages, notInKeys.ReplaceAllString(eventType, "_"))] = object{"name": eventType, "payload": object{"allOf": []any{
				ref("components/schemas/Event"),
				object{"required": []any{"kind"}, "properties": object{"type": object{"const": eventType}, "data": data}},
			}}}
		}
		if len(s.Contract.Events) == 0 {
			messages["Event"] = object{"summary": "Any event. The service names no types.", "payload": ref("components/schemas/Event")}
		}

		channels, operations := child(document, "channels"), child(document, "operations")
		channel := unusedKey(channels, log+"Log")
		channels[channel] = object{
			"address": "/api/streams/" + log, "description": "The " + log + " log.",
			"bindings": ref("components/channelBindings/stream"), "messages": messages,
		}
		var sent []any
		for key := range sorted(messages) {
			sent = append(sent, ref("channels/"+channel+"/messages/"+key))
		}
		operations[unusedKey(operations, "send"+strings.ToUpper(channel[:1])+channel[1:])] = object{
			"action": "send", "channel": ref("channels/" + channel), "messages": sent,
			"security": []any{ref("components/securitySchemes/streams"), ref("components/securitySchemes/streamsInQuery")},
		}
	}
}

// addSockets lists the service's sockets that its fragment doesn't describe.
func addSockets(document object, s Service) {
	for _, path := range s.Contract.Sockets {
		route := template("GET " + path)
		if checkServed(s, route) != nil || hasChannel(document, route) {
			continue
		}
		channels, operations := child(document, "channels"), child(document, "operations")
		key, address := unusedKey(channels, s.Name+".socket"), strings.TrimPrefix(route, "GET ")
		channel := object{"address": address, "description": "A WebSocket. The service gives no description of its frames.", "messages": object{"Frame": object{}}}
		for _, name := range parameterNames(address) {
			child(child(channel, "parameters"), name)
		}
		channels[key] = channel
		operations[unusedKey(operations, key+".send")] = object{"action": "send", "channel": ref("channels/" + key)}
	}
}

func hasChannel(document object, route string) bool {
	return slices.ContainsFunc(channelRoutes(document), func(socket string) bool { return Shape(socket) == Shape(route) })
}

func unusedKey(in object, key string) string {
	for key == "" || in[key] != nil {
		key += "_"
	}
	return key
}

func channelRoutes(asyncAPI object) (routes []string) {
	for _, channel := range sorted(asyncAPI["channels"]) {
		routes = append(routes, "GET "+asText(asObject(channel)["address"]))
	}
	return routes
}

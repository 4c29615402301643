package apidoc

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// addFragment merges a fragment into a document, or returns why not and leaves the document as it was.
func addFragment(kind, text string, document *object, s Service, merge func(document, fragment object, s Service) error) error {
	fragment, err := parse(text)
	if err != nil || len(fragment) == 0 {
		return err
	}
	if err := validate(kind, fragment); err != nil {
		return err
	}
	if err := checkReferences(kind, fragment); err != nil {
		return err
	}
	qualify(fragment, s.Name)
	merged := clone(*document)
	for section, components := range sorted(fragment["components"]) {
		maps.Copy(child(child(merged, "components"), section), asObject(components))
	}
	if err := merge(merged, fragment, s); err != nil {
		return err
	}
	*document = merged
	return nil
}

//go:embed fragments.yaml
var fragmentSchema string

var fragmentSchemas = sync.OnceValue(func() map[string]*jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:fragments", asJSON(mustParse(fragmentSchema))); err != nil {
		panic(err)
	}
	return map[string]*jsonschema.Schema{
		"OpenAPI":  compiler.MustCompile("urn:fragments#/$defs/OpenAPI"),
		"AsyncAPI": compiler.MustCompile("urn:fragments#/$defs/AsyncAPI"),
	}
})

// validate names the first fault in a fragment's structure, and where it is.
func validate(kind string, fragment object) error {
	err := fragmentSchemas()[kind].Validate(asJSON(fragment))
	fault, invalid := errors.AsType[*jsonschema.ValidationError](err)
	if !invalid {
		return err
	}
	for len(fault.Causes) > 0 {
		first := fault.Causes[0]
		for _, cause := range fault.Causes {
			if cause.Error() < first.Error() { // Their order is that of a map.
				first = cause
			}
		}
		fault = first
	}
	return fault
}

// asJSON gives numbers the type that the validator expects.
func asJSON(parsed object) any {
	content, _ := json.Marshal(parsed) // parse has tried it.
	value, _ := jsonschema.UnmarshalJSON(bytes.NewReader(content))
	return value
}

// checkReferences allows those to the fragment itself and to the built-in components. One to another
// outside service would break when that service left.
func checkReferences(kind string, fragment object) (err error) {
	base := builtIn().openAPI
	if kind == "AsyncAPI" {
		base = builtIn().asyncAPI
	}
	reachable := object{"components": clone(base["components"]), "channels": fragment["channels"]}
	for section, components := range sorted(fragment["components"]) {
		maps.Copy(child(child(reachable, "components"), section), asObject(components))
	}
	walk(fragment, func(o object) {
		if reference, isRef := o["$ref"].(string); isRef && err == nil && resolve(reachable, o) == nil {
			err = fmt.Errorf("the reference %q leads to nothing in the fragment or in Chirper's components", reference)
		}
	})
	return err
}

// qualify puts the service's name in front of each name that a fragment defines, such as notes.Note, so
// that no two services can clash.
func qualify(fragment object, service string) {
	sections := object{"#/channels/": fragment["channels"], "#/operations/": fragment["operations"]}
	for section, components := range sorted(fragment["components"]) {
		sections["#/components/"+section+"/"] = components
	}
	qualified := func(reference string) string {
		for prefix, section := range sections {
			rest, within := strings.CutPrefix(reference, prefix)
			if name, _, _ := strings.Cut(rest, "/"); within && asObject(section)[name] != nil {
				return prefix + service + "." + rest
			}
		}
		return reference
	}
	walk(fragment, func(o object) {
		if reference, isRef := o["$ref"].(string); isRef {
			o["$ref"] = qualified(reference)
		}
		mapping := asObject(asObject(o["discriminator"])["mapping"])
		for value, reference := range mapping {
			mapping[value] = qualified(asText(reference))
		}
	})
	for _, section := range sections {
		original := maps.Clone(asObject(section))
		clear(asObject(section))
		for name, definition := range original {
			asObject(section)[service+"."+name] = definition
		}
	}
}

// checkServed keeps a service from describing what is another's, or nobody's.
func checkServed(s Service, route string) error {
	for _, served := range s.Routes {
		if Shape(template(served)) == Shape(route) {
			return nil
		}
	}
	return fmt.Errorf("it describes %s, which is not a route of this service", route)
}

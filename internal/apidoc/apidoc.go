// Package apidoc makes the OpenAPI and AsyncAPI documents that a gateway serves: those in contracts/, with
// the routes, sockets and events of outside services added.
//
// A service may describe itself in fragments. Whatever it doesn't describe is listed with a generic
// description. A fragment that would make a document invalid is left out, and the document says why.
package apidoc

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/chirper/chirper/contracts"
	"github.com/chirper/chirper/internal/locator"
)

// A Service is what a gateway knows of one.
type Service struct {
	Name     string
	Routes   []string // such as "GET /api/notes/{id}"
	Contract locator.Contract
}

// A Document is one document in both of its encodings.
type Document struct{ YAML, JSON []byte }

// Documents are the result of [Merge].
type Documents struct {
	OpenAPI, AsyncAPI Document
	LeftOut           []error // one for each bad fragment
}

// Merge adds services to the built-in documents. With none, the YAML is that of contracts/, byte for byte.
func Merge(services []Service) (merged Documents, err error) {
	openAPI, asyncAPI := clone(builtIn().openAPI), clone(builtIn().asyncAPI)
	for _, s := range services {
		add := func(kind, fragment string, document *object, merge func(object, object, Service) error) {
			if err := addFragment(kind, fragment, document, s, merge); err != nil {
				err = fmt.Errorf("the %s fragment of %s is left out: %w", kind, s.Name, err)
				merged.LeftOut = append(merged.LeftOut, err)
				info := child(*document, "info")
				info["description"] = fmt.Sprintf("%s\nNote: %s\n", info["description"], err)
			}
		}
		add("AsyncAPI", s.Contract.AsyncAPI, &asyncAPI, mergeAsyncAPI)
		addStream(asyncAPI, s)
		addSockets(asyncAPI, s)
		add("OpenAPI", s.Contract.OpenAPI, &openAPI, mergeOpenAPI)
		addRoutes(openAPI, asyncAPI, s)
		addTag(openAPI, object{"name": s.Name, "description": describe(s)})
	}
	if len(services) > 0 {
		widen(openAPI)
	}
	var errs [2]error
	merged.OpenAPI, errs[0] = render("openapi.yaml", openAPI, len(services) > 0)
	merged.AsyncAPI, errs[1] = render("asyncapi.yaml", asyncAPI, len(services) > 0)
	return merged, errors.Join(errs[:]...)
}

func describe(s Service) string {
	description := "The " + s.Name + " service responds."
	var codes []string
	for _, code := range slices.Sorted(maps.Keys(s.Contract.Problems)) {
		codes = append(codes, fmt.Sprintf("`%s` (%d)", code, s.Contract.Problems[code]))
	}
	if len(codes) > 0 {
		description += " Its own problem codes are " + strings.Join(codes, ", ") + "."
	}
	return description
}

// IsBuiltIn reports whether the built-in documents have a route of this [Shape].
func IsBuiltIn(route string) bool { return builtIn().shapes[Shape(route)] }

// IsBuiltInPrefix reports whether the built-in documents have a route at or under a path.
func IsBuiltInPrefix(path string) bool {
	for route := range builtIn().shapes {
		if strings.Contains(route+"/", " "+path+"/") {
			return true
		}
	}
	return false
}

type builtInDocuments struct {
	openAPI, asyncAPI object
	shapes            map[string]bool
}

var builtIn = sync.OnceValue(func() builtInDocuments {
	b := builtInDocuments{openAPI: mustParse(source("openapi.yaml")), asyncAPI: mustParse(source("asyncapi.yaml")), shapes: map[string]bool{}}
	for _, route := range slices.Concat(operationRoutes(b.openAPI), channelRoutes(b.asyncAPI)) {
		b.shapes[Shape(route)] = true
	}
	return b
})

func source(name string) string {
	content, _ := fs.ReadFile(contracts.FS, name) // It is embedded.
	return string(content)
}

func render(name string, document object, changed bool) (rendered Document, err error) {
	if rendered.JSON, err = json.Marshal(document); err != nil || !changed {
		return Document{YAML: []byte(source(name)), JSON: rendered.JSON}, err
	}
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(source(name)), &root); err != nil {
		return rendered, err
	}
	if err := overlay(root.Content[0], document); err != nil {
		return rendered, err
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = errors.Join(encoder.Encode(&root), encoder.Close())
	rendered.YAML = []byte(text.String())
	return rendered, err
}

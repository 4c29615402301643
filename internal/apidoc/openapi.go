package apidoc

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}

func mergeOpenAPI(document, fragment object, s Service) error {
	ids := map[string]bool{}
	for path, item := range sorted(fragment["paths"]) {
		for method, value := range sorted(item) {
			if !slices.Contains(methods, method) {
				continue
			}
			route, operation := strings.ToUpper(method)+" "+path, asObject(value)
			if err := checkServed(s, route); err != nil {
				return err
			}
			if id := asText(operation["operationId"]); ids[id] {
				return fmt.Errorf("two operations have the id %s", id)
			} else if id != "" {
				ids[id], operation["operationId"] = true, s.Name+"."+id
			}
			if operation["security"] == nil && fragment["security"] != nil {
				operation["security"] = clone(fragment["security"])
			}
			if err := qualifySecurity(document, operation, s.Name); err != nil {
				return fmt.Errorf("%s: %w", route, err)
			}
			operation["parameters"] = slices.Concat(asList(asObject(item)["parameters"]), asList(operation["parameters"]))
			if err := addOperation(document, route, operation, s.Name); err != nil {
				return fmt.Errorf("%s: %w", route, err)
			}
		}
	}
	for _, tag := range asList(fragment["tags"]) {
		addTag(document, asObject(tag))
	}
	return nil
}

// qualifySecurity renames the fragment's own security schemes, which OpenAPI names without a reference.
func qualifySecurity(document, operation object, service string) error {
	for i, requirement := range asList(operation["security"]) {
		renamed := object{}
		for name, scopes := range sorted(requirement) {
			switch {
			case lookUp(document, "#/components/securitySchemes/"+service+"."+name) != nil:
				name = service + "." + name
			case lookUp(builtIn().openAPI, "#/components/securitySchemes/"+name) == nil:
				return fmt.Errorf("there is no security scheme %q", name)
			}
			renamed[name] = scopes
		}
		asList(operation["security"])[i] = renamed
	}
	return nil
}

// addRoutes lists the routes that neither document describes.
func addRoutes(openAPI, asyncAPI object, s Service) {
	for _, route := range s.Routes {
		route = template(route)
		method, _, _ := strings.Cut(route, " ")
		if hasChannel(asyncAPI, route) || !slices.Contains(methods, strings.ToLower(method)) {
			continue
		}
		// It fails only on a route that is described already.
		_ = addOperation(openAPI, route, object{"responses": object{
			"2XX":     object{"description": "Success. The service gives no description of this route."},
			"default": ref("components/responses/Problem"),
		}}, s.Name)
	}
}

// addOperation puts an operation under its path. OpenAPI forbids two paths of one shape, so if the
// document has such a path, the operation goes there and its parameters take the names used there.
func addOperation(document object, route string, operation object, service string) (err error) {
	method, written, _ := strings.Cut(route, " ")
	paths, path, method := child(document, "paths"), written, strings.ToLower(method)
	for other := range paths {
		if Shape(other) == Shape(written) {
			path = other
		}
	}
	if asObject(paths[path])[method] != nil {
		return errors.New("it is described twice")
	}
	parameters, err := parametersOf(document, asList(operation["parameters"]), parameterNames(written), parameterNames(path))
	if err != nil {
		return err
	}
	if operation["parameters"] = parameters; len(parameters) == 0 {
		delete(operation, "parameters")
	}
	if operation["tags"] == nil {
		operation["tags"] = []any{service}
	}
	child(paths, path)[method] = operation
	return nil
}

// parametersOf returns one parameter for each name in the path, described or not, and then the others. Of
// two with one name the later counts, as an operation's does over its path's.
func parametersOf(document object, described []any, written, names []string) (parameters []any, err error) {
	places := map[string]int{}
	for i, name := range names {
		places["path "+written[i]] = i
		parameters = append(parameters, object{"name": name, "in": "path", "required": true, "schema": object{"type": "string"}})
	}
	for _, parameter := range described {
		resolved := asObject(resolve(document, parameter))
		name, in := asText(resolved["name"]), asText(resolved["in"])
		place, known := places[in+" "+name]
		switch {
		case in == "path" && !known:
			return nil, fmt.Errorf("the path has no parameter {%s}", name)
		case in == "path":
			renamed := clone(resolved)
			renamed["name"], renamed["required"] = names[place], true
			parameters[place] = renamed
		case known:
			parameters[place] = parameter
		default:
			places[in+" "+name], parameters = len(parameters), append(parameters, parameter)
		}
	}
	return parameters, nil
}

// widen loosens what holds only of the built-in services. Another may have problem codes of its own, and
// digits in the name of its log.
func widen(document object) {
	code := asObject(lookUp(document, "#/components/schemas/Problem/properties/code"))
	code["examples"] = code["enum"]
	delete(code, "enum")
	asObject(lookUp(document, "#/components/headers/Chirper-Offset/schema"))["pattern"] = `^[^:]+:\d+:\d+$`
}

func addTag(document, tag object) {
	tags := asList(document["tags"])
	if !slices.ContainsFunc(tags, func(other any) bool { return asObject(other)["name"] == tag["name"] }) {
		document["tags"] = append(tags, tag)
	}
}

func operationRoutes(openAPI object) (routes []string) {
	for path, item := range sorted(openAPI["paths"]) {
		for method := range sorted(item) {
			if slices.Contains(methods, method) {
				routes = append(routes, strings.ToUpper(method)+" "+path)
			}
		}
	}
	return routes
}

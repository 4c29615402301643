package contracts_test

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"
	"go.yaml.in/yaml/v3"

	"github.com/chirper/chirper/internal/testing/apitest"
)

// An openAPI checks each request that goes through it, and its answer.
type openAPI struct {
	node
	router *chi.Mux
	routes []string  // such as "GET /api/users/{id}"
	unseen checklist // routes with a status
}

func newOpenAPI(document node) *openAPI {
	o := &openAPI{node: document, router: chi.NewRouter(), unseen: checklist{}}
	for _, path := range o.at("paths").keys() {
		for _, key := range o.at("paths", path).keys() {
			if key == "parameters" {
				continue
			}
			method := strings.ToUpper(key)
			o.router.Method(method, path, http.NotFoundHandler())
			o.routes = append(o.routes, method+" "+path)
			for _, status := range o.at("paths", path, key, "responses").keys() {
				if status != "default" {
					o.unseen[method+" "+path+" "+status] = true
				}
			}
		}
	}
	return o
}

// call makes a request such as "GET /api/status", which must get this status.
func (o *openAPI) call(t *testing.T, c apitest.Client, request string, body any, status int) apitest.Response {
	t.Helper()
	method, target, _ := strings.Cut(request, " ")
	address, _ := url.Parse(target)
	path := o.router.Find(chi.NewRouteContext(), method, address.Path)
	operation := o.at("paths", path, strings.ToLower(method))
	if operation.value == nil {
		t.Fatalf("%s isn't described", request)
	}

	var answer apitest.Response
	if status == http.StatusServiceUnavailable {
		answer = c.Do(method, target, body).Want(t, status)
	} else {
		answer = c.Retry(t, method, target, body).Want(t, status)
	}
	response := operation.at("responses", strconv.Itoa(status))
	delete(o.unseen, method+" "+path+" "+strconv.Itoa(status))
	if response.value == nil && !slices.Contains([]int{400, 413, 422, 429, 503}, status) {
		t.Fatalf("%s, which isn't described", answer)
	} else if response.value == nil {
		response = operation.at("responses", "default")
	}
	checkAnswer(t, response, answer)
	if status < http.StatusBadRequest {
		checkRequest(t, operation, address, body)
	}
	return answer
}

func checkRequest(t *testing.T, operation node, address *url.URL, body any) {
	t.Helper()
	for name := range address.Query() {
		if !slices.ContainsFunc(operation.at("parameters").items(), func(p node) bool { return p.at("name").text() == name }) {
			t.Errorf("%s: the parameter %s isn't described", address, name)
		}
	}
	if _, isFile := body.(string); isFile && operation.at("requestBody", "content", "image/*").value != nil {
		return
	}
	if schema := operation.at("requestBody", "content", "application/json", "schema"); body != nil || schema.value != nil {
		if err := schema.validate(encode(body)); err != nil {
			t.Errorf("%s: the request: %v", address, err)
		}
	}
}

func checkAnswer(t *testing.T, response node, answer apitest.Response) {
	t.Helper()
	for _, name := range []string{"Chirper-Offset", "Chirper-Stale", "Link", "Retry-After"} {
		header, value := response.at("headers", name), answer.Header.Get(name)
		if value == "" && header.at("required").value == nil {
			continue
		}
		if err := header.at("schema").validate(encode(value)); err != nil {
			t.Errorf("%s: the header %s: %v", answer, name, err)
		}
	}

	contentType, content := answer.Header.Get("Content-Type"), answer.Body
	if len(content) == 0 && response.at("content").value == nil {
		return
	}
	if strings.HasPrefix(contentType, "image/") && response.at("content", contentType).value != nil {
		return
	}
	if contentType == "application/yaml" {
		var value any
		if err := yaml.Unmarshal(content, &value); err != nil {
			t.Errorf("%s: %v", answer, err)
		}
		content = encode(value)
	}
	if err := response.at("content", contentType, "schema").validate(content); err != nil {
		t.Errorf("%s: as %s: %v", answer, contentType, err)
	}
}

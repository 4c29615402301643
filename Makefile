GOLANGCI_LINT_VERSION := v2.12.2
GOLANGCI_LINT ?= .tools/$(GOLANGCI_LINT_VERSION)/golangci-lint
APIDIFF_VERSION := v0.0.0-20261211212107-2c960c75c82f
APIDIFF := .tools/$(APIDIFF_VERSION)/apidiff

.PHONY: test test-web lint apidiff web

# Every test, on both stores. For some: make test ARGS='-run Durable ./e2e/...'
test:
	@go run ./internal/testing/testrun $(ARGS)

test-web: web/node_modules
	cd web && npm test

# Without cgo, as the binary is shipped.
lint: $(GOLANGCI_LINT) web/node_modules
	CGO_ENABLED=0 $(GOLANGCI_LINT) run ./...
	cd examples/nats && CGO_ENABLED=0 $(abspath $(GOLANGCI_LINT)) run ./...
	cd web && npm run lint && npm run typecheck

# Everything that the release let a program import must still be there.
apidiff: $(APIDIFF)
	@.ci/apidiff "$(CURDIR)/$(APIDIFF)"

# The bundle in web/dist is committed, so that running Chirper needs no Node.
web: web/node_modules
	cd web && npm run build

web/node_modules: web/package-lock.json
	cd web && npm ci --no-audit --no-fund && touch node_modules

$(GOLANGCI_LINT):
	CGO_ENABLED=0 GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

$(APIDIFF):
	CGO_ENABLED=0 GOBIN="$(CURDIR)/$(@D)" go install golang.org/x/exp/cmd/apidiff@$(APIDIFF_VERSION)

// Package contracts holds the machine-readable description of Chirper's API, which a gateway serves.
package contracts

import (
	"embed"
	"io/fs"
)

//go:embed openapi.yaml asyncapi.yaml
var files embed.FS

// FS has openapi.yaml, for HTTP, and asyncapi.yaml, for the sockets and the events.
var FS fs.FS = files

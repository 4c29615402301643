// Package web holds Chirper's page. The bundle in dist is built from src by
// "npm run build" and committed, so that running Chirper needs no Node.
package web

import (
	"embed"
	"io/fs"
)

//go:embed dist
var bundle embed.FS

// Files returns the built page, with index.html at its root.
func Files() fs.FS {
	files, err := fs.Sub(bundle, "dist")
	if err != nil {
		panic(err) // fs.Sub fails only on a malformed path, and this one is a constant.
	}
	return files
}

// Package web holds Chirper's page and the console's. The bundles in dist are built from src and
// console by "npm run build" and committed, so that running Chirper needs no Node.
package web

import (
	"embed"
	"io/fs"
)

var (
	//go:embed dist/*.*
	app embed.FS

	//go:embed dist/console
	console embed.FS
)

// Files returns the built page, with index.html at its root. The console's files are not among them.
func Files() fs.FS { return folder(app, "dist") }

// Console returns the console's built page, with index.html at its root.
func Console() fs.FS { return folder(console, "dist/console") }

func folder(bundle embed.FS, name string) fs.FS {
	files, err := fs.Sub(bundle, name)
	if err != nil {
		panic(err) // fs.Sub fails only on a malformed path, and these are constants.
	}
	return files
}

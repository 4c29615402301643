package main

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/chirper/chirper/internal/jsonfile"
	"github.com/chirper/chirper/internal/token"
)

// devURLs is what a running "chirper dev" leaves in its data folder, for other commands to find it.
type devURLs struct {
	Gateway string `json:"gateway"`
	Control string `json:"control"`
	Console string `json:"console"`

	Cassandra string `json:"cassandra,omitempty"` // the local one, if dev runs that
}

func devURLsIn(data string) string { return filepath.Join(data, "dev.json") }

// serveControl puts the supervisor on a port of its own, which works while the gateway is dead.
func (d *dev) serveControl() (closeControl func(), err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	d.urls.Control = localURL(listener)
	if err := jsonfile.Write(devURLsIn(d.data), d.urls); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	server := &http.Server{Handler: d.keys.Require(token.Operator)(d.supervisor.Handler()), ReadHeaderTimeout: 5 * time.Second}
	go func() { _ = server.Serve(listener) }()
	return func() {
		_ = os.Remove(devURLsIn(d.data))
		_ = server.Close()
	}, nil
}

func readDevURLs(data string) (urls devURLs, err error) {
	content, err := os.ReadFile(devURLsIn(data))
	if errors.Is(err, fs.ErrNotExist) {
		return urls, notRunning(data)
	}
	if err != nil {
		return urls, err
	}
	if json.Unmarshal(content, &urls) != nil {
		return urls, notRunning(data)
	}
	return urls, nil
}

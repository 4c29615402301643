package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/chirper/chirper/internal/ops/tether"
	"github.com/chirper/chirper/internal/retry"
)

type object = map[string]any

// A bidi is a session of WebDriver BiDi, which Firefox speaks by itself on a WebSocket.
type bidi struct {
	socket  *websocket.Conn
	lastID  atomic.Int64
	waiting sync.Map // a chan bidiMessage for each command, by its id
	tests   sync.Map // the *testing.T of each window, by its id
}

// A bidiMessage is a response, or an entry in a page's console.
type bidiMessage struct {
	ID             int64
	Error, Message string
	Result         json.RawMessage
	Params         struct {
		Level, Text string
		Source      struct{ Context string }
	}
}

// startFirefox starts one with a new profile in a folder. It ends with ctx.
func startFirefox(ctx context.Context, program, folder string) (session *bidi, wait func(), err error) {
	cmd := exec.CommandContext(ctx, program, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0")
	cmd.Env = append(cmd.Environ(), "MOZ_DISABLE_NONLOCAL_CONNECTIONS=1")
	if err := tether.Start(cmd); err != nil {
		return nil, nil, err
	}
	starting, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	var listens struct {
		Port int `json:"ws_port"`
	}
	for listens.Port == 0 && retry.Pause(starting, 100*time.Millisecond) {
		written, _ := os.ReadFile(filepath.Join(folder, "WebDriverBiDiServer.json")) // It appears once Firefox listens.
		_ = json.Unmarshal(written, &listens)
	}
	if listens.Port == 0 {
		return nil, nil, fmt.Errorf("%s never listened: see whether it starts by hand", program)
	}
	socket, _, err := websocket.Dial(starting, fmt.Sprintf("ws://127.0.0.1:%d/session", listens.Port), nil) //nolint:bodyclose // The socket owns it.
	if err != nil {
		return nil, nil, err
	}
	socket.SetReadLimit(-1)
	session = &bidi{socket: socket}
	go session.receive(ctx)
	err = errors.Join(
		session.send("session.new", object{"capabilities": object{"alwaysMatch": object{"acceptInsecureCerts": true}}}, nil),
		session.send("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil),
	)
	return session, func() { _ = cmd.Wait() }, err
}

func (s *bidi) receive(ctx context.Context) {
	for {
		var m bidiMessage
		if wsjson.Read(ctx, s.socket, &m) != nil {
			return
		}
		if response, waits := s.waiting.LoadAndDelete(m.ID); waits {
			response.(chan bidiMessage) <- m
		} else if t, open := s.tests.Load(m.Params.Source.Context); open && m.Params.Level == "error" {
			t.(*testing.T).Errorf("the page's console: %s", m.Params.Text)
		}
	}
}

func (s *bidi) send(method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	id, response := s.lastID.Add(1), make(chan bidiMessage, 1)
	s.waiting.Store(id, response)
	if err := wsjson.Write(ctx, s.socket, object{"id": id, "method": method, "params": params}); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return fmt.Errorf("%s: %w", method, ctx.Err())
	case m := <-response:
		if m.Error != "" {
			return fmt.Errorf("%s: %s: %s", method, m.Error, m.Message)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(m.Result, result)
	}
}

package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"syscall"

	"github.com/coder/websocket"

	"github.com/chirper/chirper/internal/ops/bench/load"
	"github.com/chirper/chirper/internal/ops/client"
)

// narrow makes connections that hold little, as those over a real network do. Loopback's would take a whole page unread.
var narrow = net.Dialer{Control: func(_, _ string, conn syscall.RawConn) (err error) {
	failed := conn.Control(func(fd uintptr) {
		err = errors.Join(
			syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF, 4<<10),
			syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_MAXSEG, 1400))
	})
	return errors.Join(failed, err)
}}

// stall sends a request line and what follows it, and then neither writes nor reads.
func stall(gateway, request, rest string) load.Call {
	addr := strings.TrimPrefix(gateway, "http://")
	return func(ctx context.Context) error {
		conn, err := narrow.DialContext(ctx, "tcp", addr)
		if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded) {
			return nil // The measurement is over.
		} else if err != nil {
			return err
		}
		defer conn.Close()
		if _, err = fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: %s\r\n%s", request, addr, rest); err == nil {
			<-ctx.Done()
		}
		return err
	}
}

// ignore opens a socket, sends one frame, and reads none. It may be turned away.
func ignore(url string, frame []byte) load.Call {
	options := &websocket.DialOptions{HTTPClient: &http.Client{Transport: &http.Transport{DialContext: narrow.DialContext, DisableKeepAlives: true}}}
	return func(ctx context.Context) error {
		ws, res, err := websocket.Dial(ctx, url, options) //nolint:bodyclose // Dial has.
		if err != nil && (res == nil || res.StatusCode == http.StatusServiceUnavailable) {
			return nil
		} else if err != nil {
			return err
		}
		defer ws.CloseNow()
		if ws.Write(ctx, websocket.MessageText, frame) == nil {
			<-ctx.Done()
		}
		return nil
	}
}

// again repeats a call at once, whatever came of it.
func again(call load.Call) load.Call {
	return func(ctx context.Context) error {
		for ctx.Err() == nil {
			_ = call(ctx)
		}
		return nil
	}
}

// call makes one request, and checks only that it succeeds.
func (b *bench) call(u *user, method, path string, fields client.Fields) load.Call {
	var body []byte
	if fields != nil {
		body, _ = json.Marshal(fields) // They are strings.
	}
	return func(ctx context.Context) error {
		_, err := b.ask(ctx, u, method, path, nil, body, func([]byte) error { return nil })
		return err
	}
}

// secondPage reads a list's first page, and then its second one again and again.
func (b *bench) secondPage(u *user, path string) load.Call {
	return func(ctx context.Context) error {
		return send(ctx, http.MethodGet, b.operator.URL+path, u.token, nil, nil, func(res *http.Response) error {
			_, _ = io.Copy(io.Discard, res.Body)
			next, _, _ := strings.Cut(strings.TrimPrefix(res.Header.Get("Link"), "<"), ">")
			return again(b.call(u, http.MethodGet, next, nil))(ctx)
		})
	}
}

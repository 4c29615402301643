package gateway_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chirper/chirper/gateway"
	"github.com/chirper/chirper/internal/problem"
	"github.com/chirper/chirper/internal/server"
	"github.com/chirper/chirper/internal/testing/apitest"
	"github.com/chirper/chirper/internal/testing/testenv"
	"github.com/chirper/chirper/internal/token"
	"github.com/chirper/chirper/kit"
	"github.com/chirper/chirper/member"
)

// joinForUploads runs an instance that responds with a file's size, after first has seen the request.
func joinForUploads(t *testing.T, c apitest.Client, first func(*http.Request)) {
	file := filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(file, []byte(secret), 0o600); err != nil {
		t.Fatal(err)
	}
	m, err := member.New(member.Config{Name: "echo", Gateways: []string{c.URL}, SecretFile: file})
	if err != nil {
		t.Fatal(err)
	}
	routes := kit.NewRouter()
	routes.Upload("/api/echo/{id}", func(w http.ResponseWriter, r *http.Request) error {
		file, err := kit.ReceiveFile(w, r)
		if err != nil {
			return err
		}
		defer file.Close()
		if first(r); r.Context().Err() != nil {
			return r.Context().Err()
		}
		w.Header().Set("Cache-Control", "private, no-cache")
		return kit.JSON(w, http.StatusOK, file.Content().Size())
	})
	background(t, func(ctx context.Context, l net.Listener) error {
		return m.Run(ctx, l, func(context.Context) (*member.Service, error) { return &member.Service{Routes: routes.Chi}, nil })
	})
}

func wrensToken() string { return token.NewKeys([]byte(secret)).Session("wren", time.Now()).Token }

// sendRaw writes a whole request before it reads anything, as simple clients do.
func sendRaw(t *testing.T, c apitest.Client, framing string, write func(io.Writer) error) (status int) {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(c.URL, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(testenv.Patience))
	fmt.Fprintf(conn, "POST /api/echo/wren HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n%s\r\n\r\n", wrensToken(), framing)
	if err := write(conn); err != nil {
		t.Fatal(err)
	}
	res, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer res.Body.Close()
	return res.StatusCode
}

func TestAnUploadIsBoundedAndTriedOnAnotherInstance(t *testing.T) {
	c, _ := startGateway(t, gateway.Config{})
	var once sync.Once
	for range 2 {
		joinForUploads(t, c, func(*http.Request) { once.Do(func() { panic(http.ErrAbortHandler) }) })
	}
	awaitInstances(t, c, 2)
	full := strings.Repeat("x", kit.MaxUpload)
	res := c.Bearer(wrensToken()).Do("POST", "/api/echo/wren", full).Want(t, 200)
	if size, caching := apitest.As[int](t, res), res.Header.Values("Cache-Control"); size != len(full) || len(caching) != 1 || caching[0] != "private, no-cache" {
		t.Errorf("%d bytes arrived, and Cache-Control is %q", size, caching)
	}
	c.Do("POST", "/api/echo/wren", "x").WantProblem(t, 401, problem.Unauthorized)

	for framing, body := range map[string]string{
		"Content-Length: 1000000000\r\nExpect: 100-continue": "",
		"Content-Length: 1000000000":                         "",
		"Transfer-Encoding: chunked":                         fmt.Sprintf("%x\r\n%sx\r\n0\r\n\r\n", len(full)+1, full),
	} {
		if status := sendRaw(t, c, framing, func(w io.Writer) error { _, err := io.WriteString(w, body); return err }); status != 413 {
			t.Errorf("%s: %d", framing, status)
		}
	}
}

func TestAnUploadMayTakeLongerThanOtherRequests(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const long = server.RequestTimeout + time.Second
	c, _ := startGateway(t, gateway.Config{})
	joinForUploads(t, c, func(r *http.Request) {
		if r.URL.Query().Has("slowly") {
			kit.Sleep(r.Context(), long)
		}
	})
	awaitInstances(t, c, 1)
	handled := make(chan apitest.Response, 1)
	go func() { handled <- c.Bearer(wrensToken()).Do("POST", "/api/echo/wren?slowly", "x") }()
	status := sendRaw(t, c, "Content-Length: 10", func(w io.Writer) (err error) {
		for i := 0; i < 10 && err == nil; i++ {
			kit.Sleep(t.Context(), long/10)
			_, err = io.WriteString(w, "x")
		}
		return err
	})
	if (<-handled).Want(t, 200); status != 200 {
		t.Errorf("a body that came slowly got %d", status)
	}
}

func TestAnOptionalServiceIsMissedOnlyIfItIsExpected(t *testing.T) {
	c, _ := startGateway(t, gateway.Config{Optional: []string{"echo"}})
	c.Do("GET", "/api/status", nil).Want(t, 200)
	c, _ = startGateway(t, gateway.Config{Optional: []string{"echo"}, Expected: []string{"echo"}})
	c.Do("GET", "/api/status", nil).Want(t, 503)
}

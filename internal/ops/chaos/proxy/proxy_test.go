package proxy

import (
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"time"

	"github.com/chirper/chirper/internal/testing/testenv"
)

// connect returns both ends of a connection through a link.
func connect(t *testing.T, link *Link) (caller, callee net.Conn) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	addr, err := link.Listen(t.Context(), "127.0.0.1", listener.Addr().String)
	check(t, err)
	caller, err = net.Dial("tcp", addr)
	check(t, err)
	callee, err = listener.Accept()
	check(t, err)
	for _, conn := range []net.Conn{caller, callee} {
		check(t, conn.SetDeadline(time.Now().Add(testenv.Patience)))
		t.Cleanup(func() { _ = conn.Close() })
	}
	return caller, callee
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func send(t *testing.T, conn net.Conn, text string) {
	t.Helper()
	_, err := io.WriteString(conn, text)
	check(t, err)
}

// wantAll reads until the connection ends.
func wantAll(t *testing.T, conn net.Conn, want string) {
	t.Helper()
	if got, err := io.ReadAll(conn); string(got) != want || errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func awaitHit(t *testing.T, link *Link) {
	testenv.Eventually(t, "bytes to meet the fault", func() bool {
		link.mu.Lock()
		defer link.mu.Unlock()
		return link.fault.hit
	})
}

func TestWhatArrivesAfterTheMending(t *testing.T) {
	for mode, want := range map[Mode]string{Stall: "during after", Delay: "during after", BlackHole: ""} {
		t.Run(string(mode), func(t *testing.T) {
			var link Link
			caller, callee := connect(t, &link)
			repair := link.Break(mode, time.Millisecond)
			send(t, caller, "during")
			awaitHit(t, &link)
			if !repair() {
				t.Error("the fault does not count")
			}
			send(t, caller, " after")
			check(t, caller.Close())
			wantAll(t, callee, want)
		})
	}
}

func TestLostAnswersLeaveRequestsAlone(t *testing.T) {
	var link Link
	caller, callee := connect(t, &link)
	repair := link.Break(LoseResponses, 0)
	send(t, caller, "ask")
	_, err := io.ReadFull(callee, make([]byte, 3))
	check(t, err)
	send(t, callee, "answer")
	awaitHit(t, &link)
	repair()
	check(t, callee.Close())
	wantAll(t, caller, "")
}

func TestACutEndsBothSides(t *testing.T) {
	var link Link
	caller, callee := connect(t, &link)
	repair := link.Break(Cut, 0)
	wantAll(t, caller, "")
	wantAll(t, callee, "")
	if !repair() {
		t.Error("the fault does not count")
	}
}

func TestAFaultThatNothingMeetsDoesNotCount(t *testing.T) {
	var link Link
	caller, callee := connect(t, &link)
	if link.Break(BlackHole, 0)() {
		t.Error("the fault counts")
	}
	send(t, caller, "whole")
	check(t, caller.Close())
	wantAll(t, callee, "whole")
}

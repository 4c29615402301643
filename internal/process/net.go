package process

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"strings"
)

// Listen listens on an inherited file descriptor or, if that is zero, at an address.
func Listen(fd int, addr string) (net.Listener, error) {
	if fd != 0 {
		inherited := os.NewFile(uintptr(fd), "listener")
		defer inherited.Close()
		return net.FileListener(inherited)
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with --addr", err)
	}
	return listener, nil
}

// HTTPURL returns a flag's URL without spaces or a last slash.
func HTTPURL(flag, typed string) (string, error) {
	u, err := url.Parse(strings.TrimSpace(typed))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return "", fmt.Errorf("%s takes a URL such as http://127.0.0.1:9000, unlike %q", flag, typed)
	}
	return strings.TrimSuffix(u.String(), "/"), nil
}

// HTTPURLs is HTTPURL for a list.
func HTTPURLs(flag string, typed []string) (urls []string, err error) {
	urls = make([]string, len(typed))
	for i := range typed {
		if urls[i], err = HTTPURL(flag, typed[i]); err != nil {
			return nil, err
		}
	}
	return urls, nil
}

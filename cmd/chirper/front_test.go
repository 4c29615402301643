package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chirper/chirper/gateway"
)

func TestTheProxyFlagsTakeWhatPeopleType(t *testing.T) {
	typed := front{
		trustedProxies: []string{"127.0.0.1", " 10.0.0.0/8", "::1"},
		publicURLs:     []string{" HTTPS://Chirper.Example:443/", "http://chirper.example:443", "https://[::1]:8443"},
	}
	var config gateway.Config
	err := typed.configure(&config)
	want := "[127.0.0.1/32 10.0.0.0/8 ::1/128] [https://chirper.example http://chirper.example:443 https://[::1]:8443]"
	if got := fmt.Sprint(config.TrustedProxies, config.PublicOrigins); err != nil || got != want {
		t.Errorf("got %s, %v", got, err)
	}

	for cause, wrong := range map[string]front{
		"addresses or networks": {trustedProxies: []string{"nginx"}},
		"such as https://":      {publicURLs: []string{"chirper.example"}},
		"a path":                {publicURLs: []string{"https://chirper.example/birds"}},
		"xn--":                  {publicURLs: []string{"https://vögel.example"}},
	} {
		if err := wrong.configure(&config); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%v gives %v, which doesn't say %q", wrong, err, cause)
		}
	}
}

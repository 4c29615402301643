package main

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"github.com/chirper/chirper/gateway"
)

// front has the flags that tell a gateway what stands in front of it.
type front struct{ trustedProxies, publicURLs []string }

func (f *front) addFlags(flags *pflag.FlagSet, usagePrefix string) {
	flags.StringSliceVar(&f.trustedProxies, "trusted-proxy", nil, usagePrefix+"the addresses or networks of the proxies whose X-Forwarded-For and X-Forwarded-Proto to believe")
	flags.StringSliceVar(&f.publicURLs, "public-url", nil, usagePrefix+"the URLs at which browsers reach the site through a proxy")
}

// args passes the flags on to a gateway's process.
func (f *front) args() []string {
	return []string{"--trusted-proxy=" + strings.Join(f.trustedProxies, ","), "--public-url=" + strings.Join(f.publicURLs, ",")}
}

func (f *front) configure(config *gateway.Config) error {
	for _, typed := range f.trustedProxies {
		network, err := parseNetwork(strings.TrimSpace(typed))
		if err != nil {
			return fmt.Errorf("--trusted-proxy takes addresses or networks such as 127.0.0.1 or 10.0.0.0/8, unlike %q", typed)
		}
		config.TrustedProxies = append(config.TrustedProxies, network)
	}
	for _, typed := range f.publicURLs {
		origin, err := parseOrigin(typed)
		if err != nil {
			return err
		}
		config.PublicOrigins = append(config.PublicOrigins, origin)
	}
	return nil
}

func parseNetwork(text string) (netip.Prefix, error) {
	if addr, err := netip.ParseAddr(text); err == nil {
		return addr.Unmap().Prefix(addr.Unmap().BitLen())
	}
	return netip.ParsePrefix(text)
}

var defaultPorts = map[string]string{"http": ":80", "https": ":443"}

// parseOrigin returns a URL as a browser writes it in the Origin header.
func parseOrigin(typed string) (string, error) {
	u, err := url.Parse(tidy(typed))
	switch {
	case err != nil || defaultPorts[u.Scheme] == "" || u.Hostname() == "":
		return "", fmt.Errorf("--public-url takes URLs such as https://chirper.example, unlike %q", typed)
	case strings.Trim(u.Path, "/") != "":
		return "", fmt.Errorf("--public-url can't have a path, as %q has: the site needs a host name of its own", typed)
	case strings.ContainsFunc(u.Host, func(r rune) bool { return r > unicode.MaxASCII }):
		return "", fmt.Errorf("--public-url takes the ASCII form of a name, with xn--, unlike %q", typed)
	}
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, defaultPorts[u.Scheme]), nil
}

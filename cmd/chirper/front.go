package main

import (
	"fmt"
	"net/netip"
	"strings"

	"github.com/spf13/pflag"

	"github.com/chirper/chirper/gateway"
)

// front has the flags that tell a gateway what stands in front of it.
type front struct{ trustedProxies []string }

func (f *front) addFlags(flags *pflag.FlagSet, usagePrefix string) {
	flags.StringSliceVar(&f.trustedProxies, "trusted-proxy", nil, usagePrefix+"the addresses or networks of the proxies whose X-Forwarded-For and X-Forwarded-Proto to believe")
}

// args passes the flags on to a gateway's process.
func (f *front) args() []string {
	return []string{"--trusted-proxy=" + strings.Join(f.trustedProxies, ",")}
}

func (f *front) configure(config *gateway.Config) error {
	for _, typed := range f.trustedProxies {
		network, err := parseNetwork(strings.TrimSpace(typed))
		if err != nil {
			return fmt.Errorf("--trusted-proxy takes addresses or networks such as 127.0.0.1 or 10.0.0.0/8, unlike %q", typed)
		}
		config.TrustedProxies = append(config.TrustedProxies, network)
	}
	return nil
}

func parseNetwork(text string) (netip.Prefix, error) {
	if addr, err := netip.ParseAddr(text); err == nil {
		return addr.Unmap().Prefix(addr.Unmap().BitLen())
	}
	return netip.ParsePrefix(text)
}

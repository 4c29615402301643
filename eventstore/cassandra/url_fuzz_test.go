package cassandra

import (
	"net/url"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// Parts of the URL end up in CQL, where nothing can be bound.
func FuzzParseURL(f *testing.F) {
	for _, storeURL := range []string{
		"cassandra://host/ks", " Cassandra://ops:p%40ss@one:9142,two,[::1]/Chirper/?replication=3&DC=eu-1&tls=TRUE&ca=roots.pem\n",
		"cassandra://host/ks?dc=a'b", "cassandra://host/ks;drop", "cassandra://host:0/ks", "cassandra://a:1,b:2/ks",
		"cassandra://host/ks?dc=a&DC=b", "cassandra://host/ks?dc=a%0A", "cassandra://a b/ks",
	} {
		f.Add(storeURL)
	}
	plain := regexp.MustCompile(`^[a-z]\w* \{'class': '\w+', '[\w.-]+': [1-9]\d*\}$`)
	f.Fuzz(func(t *testing.T, storeURL string) {
		c, err := ParseURL(storeURL)
		if err != nil {
			return
		}
		if inCQL := c.prefix + " " + c.replicationMap(); !plain.MatchString(inCQL) {
			t.Errorf("CQL would get %q", inCQL)
		}
		if port := c.Cluster().Port; len(c.hosts) == 0 || port < 1 || port > 65535 {
			t.Errorf("the hosts are %q and the port is %d", c.hosts, port)
		}
		for range 20 { // Options come out of a map in any order.
			if again, err := ParseURL(" " + storeURL + "\r\n"); err != nil || !reflect.DeepEqual(again, c) {
				t.Fatalf("it is %+v at first, and then %+v (%v)", c, again, err)
			}
		}
	})
}

// An encoded password arrives as it was, and no error shows one, encoded or not.
func FuzzPasswordInURL(f *testing.F) {
	for _, password := range []string{"", "p@ss/w:rd?#% ", "1/ks?", "1/ks?dc='", "@host/ks?", "\n", "%zz"} {
		f.Add(password, "host/ks")
		f.Add(password, "host/ks?tls=maybe")
	}
	const mark = "hunter2"
	f.Fuzz(func(t *testing.T, middle, rest string) {
		if strings.Contains(rest, mark) {
			return
		}
		password := mark + middle + mark
		if _, err := ParseURL("cassandra://ops:" + password + "@" + rest); err != nil && strings.Contains(err.Error(), mark) {
			t.Errorf("the error shows the password: %v", err)
		}
		c, err := ParseURL("cassandra://" + url.UserPassword("ops", password).String() + "@host/ks")
		if got, _ := c.user.Password(); err != nil || got != password {
			t.Errorf("%q arrived as %q (%v)", password, got, err)
		}
	})
}

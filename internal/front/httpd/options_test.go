package httpd

import (
	"net"
	"strings"
	"testing"
	"time"
)

func TestResolve(t *testing.T) {
	const consent, long = "ALLOW_REMOTE=yes-i-understand-the-risk", "0123456789abcdef"
	for _, c := range []struct {
		flags      Flags
		env        string
		configured Configured
		want       string
	}{
		{want: "127.0.0.1:3000 token="},
		{flags: Flags{Host: "[::1]", Port: new(0)}, want: "[::1]:0"},
		{
			flags: Flags{Host: "localhost"}, configured: Configured{Address: "127.0.0.2:7458", Token: "file"},
			want: "localhost:7458 token=file",
		},
		{env: "DECKHAND_TOKEN=given\r", configured: Configured{Token: "file"}, want: "token=given;"},
		{flags: Flags{Host: "0.0.0.0"}, want: "set " + consent},
		{flags: Flags{Host: "hands.test"}, env: "ALLOW_REMOTE=yes", want: "set " + consent},
		{configured: Configured{Address: ":7458"}, want: "0.0.0.0 is not a loopback"},
		{flags: Flags{Host: "::"}, env: consent + "\r", configured: Configured{Token: long}, want: "[::]:3000"},
		{flags: Flags{Host: "::"}, env: consent, configured: Configured{Token: "short"}, want: "at least 16 characters"},
		{flags: Flags{Host: "localhost:80"}, want: "the port goes in --port"},
		{configured: Configured{Address: "7458"}, want: "server.bind_addr: expected host:port"},
		{flags: Flags{PublicURL: "hands.test"}, want: "must look like https://"},
	} {
		options, err := Resolve(c.flags, func(name string) string {
			if value, set := strings.CutPrefix(c.env, name+"="); set {
				return value
			}
			return ""
		}, c.configured)
		got := net.JoinHostPort(options.Host, options.Port) + " token=" + options.Token + ";"
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}

func TestARemoteServerAnswersToAddressesButNotToNames(t *testing.T) {
	server := &Server{Options: Options{Host: "0.0.0.0"}}
	for host, want := range map[string]bool{
		"192.0.2.7:3000": true, "[2001:db8::1]": true, "localhost": true, "evil.test": false, "": false,
	} {
		if server.answersTo(host) != want {
			t.Errorf("answersTo(%q) = %t", host, !want)
		}
	}
}

func TestTheLimiterRefillsAndForgets(t *testing.T) {
	l, now := limiter{perMinute: 2, buckets: map[sender]*bucket{}}, time.Now()
	for i, step := range []struct {
		from        string
		after, wait time.Duration
	}{
		{"a:1", 0, 0}, {"a:2", 0, 0}, {"a:3", 0, 30 * time.Second}, {"b:1", 0, 0}, {"a:1", 31 * time.Second, 0}, {"c:1", time.Hour, 0},
	} {
		if wait, _ := l.take(step.from, true, now.Add(step.after)); wait.Round(time.Second) != step.wait {
			t.Errorf("request %d waits %v, want %v", i, wait, step.wait)
		}
	}
	if len(l.buckets) != 1 {
		t.Errorf("%d senders are remembered, want only the last", len(l.buckets))
	}
}

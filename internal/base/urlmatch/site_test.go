package urlmatch

import "testing"

func TestSameSite(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"http://tracker.co.uk/beacon", "http://shop.co.uk", false},
		{"https://api.shop.co.uk/", "https://www.shop.co.uk", true},
		{"https://api.shop.com/", "https://eu.www.shop.com", true},
		{"https://ann.github.io/", "https://bob.github.io", false},
		{"https://tracker.com.cn/", "https://shop.com.cn", false},
		{"https://SHOP.com./", "https://shop.com:8443", true},
		{"http://127.0.0.1:1/", "http://127.0.0.1:2", true},
		{"http://127.1.0.1/", "http://127.0.0.1", false},
		{"http://api.localhost/", "http://localhost:3000", true},
		{"http://wiki/", "http://mail", false},
	} {
		if got := SameSite(c.a, c.b); got != c.want {
			t.Errorf("SameSite(%q, %q) = %v, want %v", c.a, c.b, got, c.want)
		}
	}
}

package recording_test

import (
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/feature/plugin/recording"
)

func TestMaskerHidesCredentialsAndKeepsAddresses(t *testing.T) {
	const random = "0123456789abcdefghij"
	masker := recording.NewMasker(new(redact.Redactor))
	masker.AddHeaders(map[string]string{"X-Client": random + "h", "Content-Type": "application/x-shop-json-1"})
	masker.AddStored("state", `{"user": {"device": "`+random+`s"}}`)
	masker.AddCookie("redirect_to", "%2Fexplore%2Frepos")
	const kept = "\xb2\xe8 cookie_domain: 'www.shop.example' /explore/repos application/x-shop-json-1 " // it begins in GBK
	masked := masker.Exchanges([]recording.Exchange{{
		Request: recording.Request{URL: "https://www.shop.example/?key=" + random + "k"},
		Content: []byte(kept + "<meta name=csrf content=t0ken4thepage> " + strings.Join([]string{"", "h ", "s ", "k"}, random)),
	}})[0]
	if got := string(masked.Content); got != kept+"<meta name=csrf content=***> *** *** ***" {
		t.Errorf("the page became %q", got)
	}
	if masked.URL != "https://www.shop.example/?key=***" {
		t.Errorf("the address became %s", masked.URL)
	}
}

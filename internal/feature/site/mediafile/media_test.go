package mediafile

import (
	"net/netip"
	"strings"
	"testing"
)

func TestOnlyPublicAddressesPass(t *testing.T) {
	const private = "127.0.0.1 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 " +
		"::1 fe80::1%eth0 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1"
	for want, addresses := range map[bool]string{false: private, true: "203.0.113.7 2001:db8::1"} {
		for address := range strings.FieldsSeq(addresses) {
			if got := isPublic(netip.MustParseAddr(address)); got != want {
				t.Errorf("isPublic(%s) = %t", address, got)
			}
		}
	}
}

func TestFakeAddressesPassOnlyForPublicNames(t *testing.T) {
	if !isFake(netip.MustParseAddr("198.19.255.1")) || isFake(netip.MustParseAddr("192.168.0.1")) {
		t.Error("the fake range is 198.18.0.0/15")
	}
	const local = "198.18.0.5 10.0.0.1 nas router.lan Printer.LOCAL. db.internal"
	for want, hosts := range map[bool]string{true: local, false: "cdn.example 203.0.113.7"} {
		for host := range strings.FieldsSeq(hosts) {
			if got := isLocalHost(host); got != want {
				t.Errorf("isLocalHost(%s) = %t", host, got)
			}
		}
	}
}

func TestFormatsGoByContent(t *testing.T) {
	for head, want := range map[string]Format{
		"\xff\xd8\xff\xe0": JPEG, "\x89PNG\r\n\x1a\n": PNG, "RIFF\x00\x00\x00\x00WEBPVP8 ": WebP, "\x00\x00\x00\x18ftypisom": MP4,
		"\x00\x00\x00\x14ftypqt  ": MOV, "\x00\x00\x00\x18ftypheic": "", "GIF89a": "", "<html>": "", "": "",
	} {
		if got := formatOf([]byte(head)); got != want {
			t.Errorf("formatOf(%q) = %q, want %q", head, got, want)
		}
	}
}

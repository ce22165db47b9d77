package totp_test

import (
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/base/totp"
)

func TestTheVectorsOfRFC6238(t *testing.T) {
	for at, want := range map[int64]string{59: "287082", 1111111109: "081804", 20000000000: "353130"} {
		if got, err := totp.Code("gezd gnbv gy3t qojq GEZDGNBVGY3TQOJQ", time.Unix(at, 0)); got != want || err != nil {
			t.Errorf("at %d: %q, %v; want %q", at, got, err, want)
		}
	}
	if _, err := totp.Code("not base32!", time.Now()); err == nil {
		t.Error("a bad key gave a code")
	}
}

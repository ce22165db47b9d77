package secret

import (
	"encoding/base32"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pquerna/otp/totp"
)

func TestVectorsOfRFC6238(t *testing.T) {
	sizes := map[string]int{"SHA1": 20, "SHA256": 32, "SHA512": 64}
	for at, codes := range map[int64]map[string]string{
		59:          {"SHA1": "94287082", "SHA256": "46119246", "SHA512": "90693936"},
		1111111109:  {"SHA1": "07081804", "SHA256": "68084774", "SHA512": "25091201"},
		1111111111:  {"SHA1": "14050471", "SHA256": "67062674", "SHA512": "99943326"},
		1234567890:  {"SHA1": "89005924", "SHA256": "91819424", "SHA512": "93441116"},
		2000000000:  {"SHA1": "69279037", "SHA256": "90698825", "SHA512": "38618901"},
		20000000000: {"SHA1": "65353130", "SHA256": "77737706", "SHA512": "47863826"},
	} {
		for algorithm, want := range codes {
			seed := base32.StdEncoding.EncodeToString([]byte(strings.Repeat("1234567890", 7)[:sizes[algorithm]]))
			g, err := Secret{Value: "otpauth://totp/Shop:ann?digits=8&algorithm=" + algorithm + "&secret=" + seed}.generator()
			if got, _ := g.codeAt(time.Unix(at, 0)); err != nil || got != want {
				t.Errorf("%s at %d = %q, %v; want %s", algorithm, at, got, err, want)
			}
		}
	}
}

func TestCodeThatIsAboutToExpire(t *testing.T) {
	for into, wantWait := range map[time.Duration]time.Duration{25 * time.Second: 0, 26 * time.Second: 4 * time.Second} {
		synctest.Test(t, func(t *testing.T) { // whose clock starts with a period
			time.Sleep(into)
			secret, began := Secret{Value: "gezd gnbv gy3t qojq", TOTP: true}, time.Now()
			got, err := secret.awaitCode(t.Context())
			want, _ := totp.GenerateCode("GEZDGNBVGY3TQOJQ", time.Now())
			if err != nil || got != want || time.Since(began) != wantWait {
				t.Errorf("%s into a period: %q, %v after %s; want %s after %s", into, got, err, time.Since(began), want, wantWait)
			}
		})
	}
}

func TestSeedsThatGiveNoCode(t *testing.T) {
	for _, value := range []string{
		"not base32!", "otpauth://totp/a", "otpauth://hotp/a?secret=GEZDGNBV", "otpauth://totp/a?secret=GEZDGNBV&period=0",
		"otpauth://totp/a?secret=GEZDGNBV&digits=99", "otpauth://totp/a?secret=GEZDGNBV&algorithm=MD4",
		"otpauth://totp/%zz?secret=GEZDGNBV",
	} {
		if err := (Secret{Value: value, TOTP: true}).Validate(); err == nil || strings.Contains(err.Error(), "GEZD") {
			t.Errorf("%s: %v", value, err)
		}
	}
}

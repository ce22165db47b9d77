package secret

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"github.com/deckhand/deckhand/internal/base/clock"
	"github.com/deckhand/deckhand/internal/base/errcode"
)

const (
	otpScheme = "otpauth://"
	// minValidity is how long a code must still hold, so that it does not expire on its way to the site.
	minValidity = 5 * time.Second
)

// A generator makes the codes of RFC 6238.
type generator struct {
	seed string
	totp.ValidateOpts
}

func (s Secret) hasOTPAddress() bool {
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(s.Value)), otpScheme)
}

// IsTOTP reports whether it types a one-time code.
func (s Secret) IsTOTP() bool { return s.TOTP || s.hasOTPAddress() }

// Validate finds a seed that gives no code. Its errors never repeat the value.
func (s Secret) Validate() error {
	if s.Command != nil || !s.IsTOTP() {
		return nil
	}
	_, err := s.generator()
	return err
}

func (s Secret) generator() (g generator, err error) {
	query := url.Values{"secret": {s.Value}}
	if s.hasOTPAddress() {
		address, err := url.Parse(strings.TrimSpace(s.Value))
		if err != nil || !strings.EqualFold(address.Host, "totp") {
			return g, errcode.Invalid("only a well-formed otpauth://totp/ address gives codes")
		}
		query = address.Query()
	}
	algorithm, isKnown := map[string]otp.Algorithm{
		"": otp.AlgorithmSHA1, "SHA1": otp.AlgorithmSHA1, "SHA256": otp.AlgorithmSHA256, "SHA512": otp.AlgorithmSHA512,
	}[strings.ToUpper(query.Get("algorithm"))]
	digits, _ := strconv.Atoi(cmp.Or(query.Get("digits"), "6")) // 0 is out of range
	period, _ := strconv.Atoi(cmp.Or(query.Get("period"), "30"))
	if !isKnown || digits < 6 || digits > 8 || period < 1 || period > 3600 {
		return g, errcode.Invalid("a code must use SHA1, SHA256 or SHA512, and have 6 to 8 digits and a period of at most an hour")
	}
	// Sites show a seed in groups.
	g.seed = strings.NewReplacer(" ", "", "-", "", "=", "").Replace(strings.TrimSpace(query.Get("secret")))
	g.ValidateOpts = totp.ValidateOpts{Period: uint(period), Digits: otp.Digits(digits), Algorithm: algorithm}
	if _, err := g.codeAt(time.Now()); err != nil || len(g.seed) < 8 {
		return g, errcode.Invalid("the seed must be at least 8 characters of base32, which has A to Z and 2 to 7")
	}
	return g, nil
}

func (g generator) codeAt(at time.Time) (string, error) {
	return totp.GenerateCodeCustom(g.seed, at, g.ValidateOpts)
}

func (s Secret) awaitCode(ctx context.Context) (string, error) {
	g, err := s.generator()
	if err != nil {
		return "", err
	}
	at, period := time.Now(), int64(g.Period)
	if next := time.Unix((at.Unix()/period+1)*period, 0); next.Sub(at) < minValidity {
		if err := clock.Sleep(ctx, next.Sub(at)); err != nil {
			return "", err
		}
		at = next
	}
	return g.codeAt(at)
}

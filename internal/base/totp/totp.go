// Package totp makes the one-time codes of RFC 6238, with the parameters that authenticator apps assume.
package totp

import (
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base32"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"time"
)

const periodSeconds = 30

// Code returns the six digits for a base32 key, which may be in lower case and in groups.
func Code(key string, at time.Time) (string, error) {
	plain := strings.ToUpper(strings.TrimRight(strings.Join(strings.Fields(key), ""), "="))
	decoded, err := base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString(plain)
	if err != nil || len(decoded) == 0 {
		return "", errors.New("the TOTP key is not base32")
	}
	mac := hmac.New(sha1.New, decoded)
	mac.Write(binary.BigEndian.AppendUint64(nil, uint64(at.Unix()/periodSeconds)))
	sum := mac.Sum(nil)
	number := binary.BigEndian.Uint32(sum[sum[len(sum)-1]&0xf:]) & 0x7fffffff
	return fmt.Sprintf("%06d", number%1_000_000), nil
}

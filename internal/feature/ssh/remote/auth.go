package remote

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/deckhand/deckhand/internal/base/textfile"
	"github.com/deckhand/deckhand/internal/base/totp"
)

// An authenticator picks each next method of one login. It sends the password and a code once each,
// since servers punish every failed attempt.
type authenticator struct {
	Login
	signers                []ssh.Signer
	sentPassword, sentCode bool
}

func (a *authenticator) next(state *ssh.ClientAuthContext) (ssh.AuthMethod, error) {
	tried := slices.Concat(state.TriedMethods, state.PartialSuccessMethods)
	isOpen := func(method string) bool {
		return slices.Contains(state.AllowedMethods, method) && !slices.Contains(tried, method)
	}
	hasPassword := a.Password != "" && !a.sentPassword
	switch {
	case a.signers != nil && isOpen("publickey"):
		return ssh.PublicKeys(a.signers...), nil
	case slices.Contains(state.TriedMethods, "publickey") && len(state.PartialSuccessMethods) == 0:
		return nil, nil // beside a key, a password is a second factor and no fallback
	case isOpen("keyboard-interactive") && a.TOTP != "" && !a.sentCode && len(state.PartialSuccessMethods) > 0:
		return ssh.KeyboardInteractive(a.answer), nil
	case isOpen("password") && hasPassword && (a.TOTP == "" || !isOpen("keyboard-interactive")):
		a.sentPassword = true
		return ssh.Password(a.Password), nil
	case isOpen("keyboard-interactive") && (hasPassword || a.TOTP != "" && !a.sentCode):
		return ssh.KeyboardInteractive(a.answer), nil
	}
	return nil, nil
}

func (a *authenticator) answer(_, _ string, questions []string, _ []bool) (answers []string, _ error) {
	wantsCode := regexp.MustCompile(`(?i)\b(code|t?otp|oath|token|2fa|mfa)\b|one.time|verification|authenticator|验证码`)
	wantsPassword := regexp.MustCompile(`(?i)pass(word|phrase)|密码`)
	for _, question := range questions {
		// A prompt may name the account, as in "Password for code@host".
		isCode := wantsCode.MatchString(question) && !strings.HasPrefix(strings.ToLower(question), "password")
		isCode = isCode || !wantsPassword.MatchString(question) && (a.Password == "" || a.sentPassword)
		switch {
		case isCode && a.TOTP != "" && !a.sentCode:
			code, err := totp.Code(a.TOTP, time.Now())
			if err != nil {
				return nil, err
			}
			answers, a.sentCode = append(answers, code), true
		case !isCode && a.Password != "" && !a.sentPassword:
			answers, a.sentPassword = append(answers, a.Password), true
		default:
			return nil, fmt.Errorf("the host asks %.80q, and no password or TOTP key is left to answer with", question)
		}
	}
	return answers, nil
}

// withCertificates puts each certificate before the keys, if one of them is the key that it certifies.
func (l Login) withCertificates(signers []ssh.Signer) []ssh.Signer {
	files := slices.Clone(l.CertificateFiles)
	for _, key := range l.KeyFiles {
		files = append(files, key+"-cert.pub")
	}
	var certified []ssh.Signer
	for _, file := range files {
		text, _ := textfile.Read(file, maxKeyFileBytes) // as in OpenSSH, one that cannot be read is passed over
		key, _, _, _, _ := ssh.ParseAuthorizedKey([]byte(text))
		certificate, isCertificate := key.(*ssh.Certificate)
		if !isCertificate {
			continue
		}
		for _, signer := range signers {
			if paired, err := ssh.NewCertSigner(certificate, signer); err == nil {
				certified = append(certified, paired)
				break
			}
		}
	}
	return append(certified, signers...)
}

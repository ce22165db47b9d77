package browser

import (
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"os"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/textfile"
)

const maxCertificateFile = 1 << 20

// Trust is what a launched browser accepts beside the system's authorities. Both lists are in base64.
type Trust struct {
	// Authorities are DER certificates, against which chains, names and dates are checked as usual.
	Authorities []string
	// Keys are the SHA-256 hashes of the public keys of servers' own certificates, which Chrome takes for no authority.
	Keys []string
}

// LoadTrust reads certificate files in PEM or DER.
func LoadTrust(paths []string) (trust Trust, err error) {
	for _, path := range paths {
		certificates, err := readCertificates(path)
		if err != nil {
			return trust, errcode.Invalid("trust_certificate: cannot use %s: %v", path, textfile.Cause(err))
		}
		for _, certificate := range certificates {
			if certificate.IsCA {
				trust.Authorities = append(trust.Authorities, base64.StdEncoding.EncodeToString(certificate.Raw))
			} else {
				hash := sha256.Sum256(certificate.RawSubjectPublicKeyInfo)
				trust.Keys = append(trust.Keys, base64.StdEncoding.EncodeToString(hash[:]))
			}
		}
	}
	return trust, nil
}

func readCertificates(path string) ([]*x509.Certificate, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxCertificateFile) {
		return nil, errors.New("it is not a file of at most 1 MB")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var der []byte
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			der = append(der, block.Bytes...)
		}
	}
	if der == nil {
		der = data
	}
	certificates, err := x509.ParseCertificates(der)
	if err != nil || len(certificates) == 0 {
		return nil, errors.New("it holds no certificate in PEM or DER")
	}
	return certificates, nil
}

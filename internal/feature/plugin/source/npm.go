package source

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
)

type distribution struct{ Tarball, Integrity, Shasum string }

// tarball downloads one version of a package, without its dependencies.
func (f Fetcher) tarball(ctx context.Context, s Source) ([]byte, error) {
	settings, err := readNPMSettings(f.WorkDir)
	if err != nil {
		return nil, err
	}
	registry := cmp.Or(f.Registry, settings.registryFor(s.Address))
	if registry == "" {
		registry = askNPM(ctx)
	}
	if registry == "" {
		return nil, errcode.Errorf(errcode.NotFound, "there is no folder %q here, and neither npm nor an .npmrc says where packages are; "+
			"for a package, give the registry's address with --registry", s.Address)
	}
	address := strings.TrimSuffix(registry, "/") + "/" + strings.Replace(s.Address, "/", "%2f", 1)
	data, err := f.download(ctx, address, "application/vnd.npm.install-v1+json, application/json", settings.authorizationFor(address))
	if errcode.Of(err) == errcode.NotFound {
		return nil, errcode.Errorf(errcode.NotFound, "there is no folder %q here, and the npm registry has no such package", s.Address)
	} else if err != nil {
		return nil, err
	}
	var listing struct {
		Tags     map[string]string `json:"dist-tags"`
		Versions map[string]struct{ Dist distribution }
	}
	if json.Unmarshal(data, &listing) != nil || listing.Versions == nil {
		return nil, errcode.Errorf(errcode.Network, "the registry's answer about %s lists no versions", s.Address)
	}
	wanted := cmp.Or(s.Version, "latest")
	release, found := listing.Versions[cmp.Or(listing.Tags[wanted], wanted)]
	if !found {
		return nil, errcode.Errorf(errcode.NotFound, "%s has no version or tag %.40q, and ranges are not understood; its latest is %.40q",
			s.Address, wanted, listing.Tags["latest"])
	}
	data, err = f.download(ctx, release.Dist.Tarball, "*/*", settings.authorizationFor(release.Dist.Tarball))
	if err != nil {
		return nil, err
	}
	if !release.Dist.matchesDigest(data) {
		return nil, errcode.Errorf(errcode.SecurityDeny,
			"the tarball of %s does not have the integrity digest that the registry lists, so it was not unpacked", s)
	}
	return data, nil
}

// matchesDigest goes by the strongest digest that is listed. Old packages have only SHA-1.
func (d distribution) matchesDigest(data []byte) bool {
	long, short, old := sha512.Sum512(data), sha256.Sum256(data), sha1.Sum(data)
	for _, digest := range []struct {
		prefix string
		sum    []byte
	}{{"sha512-", long[:]}, {"sha256-", short[:]}, {"sha1-", old[:]}} {
		if strings.Contains(d.Integrity, digest.prefix) {
			return slices.Contains(strings.Fields(d.Integrity), digest.prefix+base64.StdEncoding.EncodeToString(digest.sum))
		}
	}
	return strings.EqualFold(d.Shasum, fmt.Sprintf("%x", old))
}

//go:build slow && unix

package promises_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/deckhand/deckhand/internal/testkit"
)

// The sample's key file holds what the release put into the keychain. It protects only made-up values.
func TestEncryptedHomeOfFormat2(t *testing.T) {
	keyring := testkit.StartKeyring(t)
	user, site := moveIn2(t, "DBUS_SESSION_BUS_ADDRESS="+keyring.Bus)
	moveIn(user, "home-2-encrypted")
	key, _ := os.ReadFile(filepath.Join(user.Home, "key"))
	record, _ := os.ReadFile(filepath.Join(user.Home, "keychain.json"))
	var named struct{ Key string }
	if err := json.Unmarshal(record, &named); err != nil {
		t.Fatal(err)
	}
	testkit.Contains(t, user.Try("profile", "export", "default").Err, "the keychain has no such key")
	keyring.Store(map[string]string{"service": "deckhand", "username": named.Key}, strings.TrimSpace(string(key)))
	checkLogins2(t, user, site)
}

//go:build !darwin && !windows

package keychain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	systemName  = "the Secret Service"
	reachRemedy = "run `deckhand daemon stop`, and then deckhand with the DBUS_SESSION_BUS_ADDRESS of your desktop session"

	busTimeout = 10 * time.Second
	busName    = "org.freedesktop.secrets"
	api        = "org.freedesktop.Secret."
	rootPath   = "/org/freedesktop/secrets"
	noObject   = dbus.ObjectPath("/")
)

// A system is a connection to the Secret Service. Keyring libraries take the bus only from the environment,
// and wait without end at an unlock prompt, which a daemon cannot do.
type system struct {
	address string
	conn    *dbus.Conn
	session dbus.ObjectPath
	close   func()
}

// busSecret is the specification's Secret structure.
type busSecret struct {
	Session           dbus.ObjectPath
	Parameters, Value []byte
	ContentType       string
}

// connect tries the environment's bus, or else the user's standard one, and then the one that was remembered.
func connect(remembered string) (*system, error) {
	standard := "unix:path=" + cmp.Or(os.Getenv("XDG_RUNTIME_DIR"), fmt.Sprint("/run/user/", os.Getuid())) + "/bus"
	for _, address := range slices.Compact([]string{cmp.Or(os.Getenv("DBUS_SESSION_BUS_ADDRESS"), standard), remembered}) {
		if !strings.HasPrefix(address, "unix:") {
			continue
		}
		if connected, err := dial(address); err == nil {
			return connected, nil
		}
	}
	return nil, errNone
}

func dial(address string) (*system, error) {
	// The connection closes with this context, which also ends a call that hangs.
	ctx, cancel := context.WithTimeout(context.Background(), busTimeout)
	conn, err := dbus.Connect(address, dbus.WithContext(ctx))
	s := &system{address: address, conn: conn, close: cancel}
	if err == nil {
		err = s.call(rootPath, "Service.OpenSession", "plain", dbus.MakeVariant("")).Store(new(dbus.Variant), &s.session)
	}
	if err != nil {
		cancel()
		return nil, err
	}
	return s, nil
}

func (s *system) call(path dbus.ObjectPath, method string, args ...any) *dbus.Call {
	return s.conn.Object(busName, path).Call(api+method, 0, args...)
}

func attributes(id string) map[string]string {
	return map[string]string{"service": service, "username": id}
}

func (s *system) get(id string) (string, error) {
	var unlocked, locked []dbus.ObjectPath
	if err := s.call(rootPath, "Service.SearchItems", attributes(id)).Store(&unlocked, &locked); err != nil {
		return "", fmt.Errorf("%w (%w)", errNone, err)
	}
	if len(unlocked) == 0 {
		if _, err := s.defaultCollection(); len(locked) > 0 || errors.Is(err, errLocked) {
			return "", errLocked
		}
		return "", errNoKey
	}
	var secret busSecret
	err := s.call(unlocked[0], "Item.GetSecret", s.session).Store(&secret)
	return string(secret.Value), err
}

// defaultCollection is the one that lasts, and that a desktop unlocks at login.
func (s *system) defaultCollection() (path dbus.ObjectPath, err error) {
	if err := s.call(rootPath, "Service.ReadAlias", "default").Store(&path); err != nil || path == noObject {
		return "", errors.New("the Secret Service has no default keyring")
	}
	var locked bool
	err = s.conn.Object(busName, path).StoreProperty(api+"Collection.Locked", &locked)
	if locked {
		return "", errLocked
	}
	return path, err
}

func (s *system) set(id, key string) error {
	collection, err := s.defaultCollection()
	if err != nil {
		return err
	}
	properties := map[string]dbus.Variant{
		api + "Item.Label":      dbus.MakeVariant("deckhand's key for secrets and cookies"),
		api + "Item.Attributes": dbus.MakeVariant(attributes(id)),
	}
	var item, prompt dbus.ObjectPath
	secret := busSecret{Session: s.session, Value: []byte(key), ContentType: "text/plain"}
	err = s.call(collection, "Collection.CreateItem", properties, secret, false).Store(&item, &prompt)
	if err == nil && item == noObject {
		return errors.New("the keychain wants each new item confirmed")
	}
	return err
}

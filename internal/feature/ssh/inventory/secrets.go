package inventory

import (
	"errors"
	"fmt"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/keychain"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/feature/ssh/policy"
	"github.com/deckhand/deckhand/internal/session/secret"
)

// A secretSource is where one password or key may come from. The first that has a value is used.
type secretSource struct {
	name                          string // of the setting
	value, variable, file, stored string
}

// secret also has the value masked. A relative file starts at dir.
func (l *loader) secret(from secretSource, dir string) (_ string, err error) {
	value := from.value
	if value == "" && from.variable != "" {
		value = l.sources.Variable(from.variable)
		err = fmt.Errorf("%s_env names %s, which was not set when this client started", from.name, from.variable)
	}
	if value == "" && from.file != "" {
		value, err = l.sources.Read(l.sources.path(from.file, dir))
		if err == nil {
			value, err = strings.TrimRight(value, "\n"), errors.New("it is empty")
		}
		err = fmt.Errorf("cannot use %s_file: %w", from.name, err)
	}
	if value == "" && from.stored != "" {
		value, err = l.storedSecret(from.stored)
	}
	if value == "" {
		return "", err
	}
	l.addSecret(value)
	return value, nil
}

func (l *loader) storedSecret(name string) (string, error) {
	_, _ = l.sources.Read(secret.Path(l.home)) // so that a change to it is noticed
	stored, err := secret.NewStore(&keychain.Vault{Home: l.home}, &redact.Redactor{}).Get(name)
	switch {
	case errcode.Of(err) == errcode.Unsupported: // the keychain, or a damaged file
		return "", err
	case err != nil:
		return "", fmt.Errorf("the secret %q cannot be read; a person can store it with `deckhand secret set`", name)
	case stored.Command != nil:
		return "", fmt.Errorf("the secret %q comes from a command, and servers need a stored value", name)
	}
	return stored.Value, nil
}

func (l *loader) sudoPassword(group *policy.Group, dir string) {
	sudo := &group.Sudo
	sudo.Password, sudo.PasswordErr = l.secret(secretSource{"password", "", sudo.PasswordEnv, sudo.PasswordFile, sudo.PasswordSecret}, dir)
	if strings.ContainsAny(sudo.Password, "\x00\r\n") {
		sudo.PasswordErr = errors.New("its password has more than one line")
	}
	if sudo.PasswordErr != nil {
		l.warn("security group %s: sudo: %v", group.Name, sudo.PasswordErr)
	}
}

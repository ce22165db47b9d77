//go:build !windows

package extension

import "errors"

var errNoRegistry = errors.New("only Windows has a registry")

func setKey(string, string) error    { return errNoRegistry }
func readKey(string) (string, error) { return "", errNoRegistry }
func deleteKey(string) error         { return errNoRegistry }

package extension

import (
	"strings"

	"golang.org/x/sys/windows/registry"
)

func splitKey(key string) (registry.Key, string) {
	root, path, _ := strings.Cut(key, `\`)
	if root == "HKLM" {
		return registry.LOCAL_MACHINE, path
	}
	return registry.CURRENT_USER, path
}

func setKey(key, value string) error {
	root, path := splitKey(key)
	opened, _, err := registry.CreateKey(root, path, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer opened.Close()
	return opened.SetStringValue("", value)
}

func readKey(key string) (string, error) {
	root, path := splitKey(key)
	opened, err := registry.OpenKey(root, path, registry.QUERY_VALUE)
	if err != nil {
		return "", err
	}
	defer opened.Close()
	value, _, err := opened.GetStringValue("")
	return value, err
}

func deleteKey(key string) error { return registry.DeleteKey(splitKey(key)) }

package browser

import (
	"slices"

	"golang.org/x/sys/windows/registry"
)

// hasManagedPolicy reports whether this machine sets a policy for any browser.
func hasManagedPolicy(name string) bool {
	for _, root := range []registry.Key{registry.LOCAL_MACHINE, registry.CURRENT_USER} {
		for _, product := range []string{`Google\Chrome`, `Chromium`, `Microsoft\Edge`, `BraveSoftware\Brave`} {
			key, err := registry.OpenKey(root, `SOFTWARE\Policies\`+product, registry.READ)
			if err != nil {
				continue
			}
			// A list is a key of its own, and any other policy a value.
			lists, _ := key.ReadSubKeyNames(0)
			values, _ := key.ReadValueNames(0)
			_ = key.Close()
			if slices.Contains(append(lists, values...), name) {
				return true
			}
		}
	}
	return false
}

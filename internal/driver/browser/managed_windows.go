package browser

import "golang.org/x/sys/windows/registry"

// hasManagedBlocklist reports whether this machine's policies for a browser set URLBlocklist.
func hasManagedBlocklist() bool {
	for _, root := range []registry.Key{registry.LOCAL_MACHINE, registry.CURRENT_USER} {
		for _, product := range []string{`Google\Chrome`, `Chromium`, `Microsoft\Edge`, `BraveSoftware\Brave`} {
			if key, err := registry.OpenKey(root, `SOFTWARE\Policies\`+product+`\URLBlocklist`, registry.QUERY_VALUE); err == nil {
				_ = key.Close()
				return true
			}
		}
	}
	return false
}

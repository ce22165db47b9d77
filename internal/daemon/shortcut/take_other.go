//go:build !unix

package shortcut

// Take has no shortcut here, where a socket needs the net package.
func Take() (code int, taken bool) { return 0, false }

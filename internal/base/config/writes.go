package config

import "slices"

// The values of the setting writes, mildest first.
const (
	WritesAllow = "allow"
	WritesAsk   = "ask"
	WritesDeny  = "deny"
)

// IsStricter compares two values of the setting writes. Settings that were stored without it have "", which allows.
func IsStricter(writes, than string) bool {
	holding := []string{WritesAsk, WritesDeny}
	return slices.Index(holding, writes) > slices.Index(holding, than)
}

// HoldsWrites reports whether writes is ask or deny.
func (s *Settings) HoldsWrites() bool { return IsStricter(s.Writes, WritesAllow) }

// tightens reports whether s differs from an open session's settings by being stricter, which any call may be.
func (s *Settings) tightens(key Key, open *Settings) bool {
	return key.Name == "writes" && !IsStricter(open.Writes, s.Writes) || key.Name == "writes_allow" && !open.HoldsWrites()
}

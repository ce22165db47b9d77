package textfmt

import "testing"

func TestAWindowsPathKeepsItsBackslashes(t *testing.T) {
	const path = `\\server\用户 files\new.png`
	if got := quotePath("windows", path); got != `"`+path+`"` {
		t.Error(got)
	}
	if got := quotePath("linux", `/a\"b`); got != `"/a\\\"b"` {
		t.Error(got)
	}
}

// Package shortcut hands a command line to a running daemon before the rest of the program has been
// initialised, which takes several times as long as the call itself.
//
// Go initialises a package as soon as its imports are ready, so this one must import nothing that
// needs fmt, strings or reflect. A test holds that.
package shortcut

// After the client's hello, the daemon sends frames: a kind, four bytes of length, and the data.
// It hangs up on a line that the client must run itself.
const (
	// Offer says that the daemon will run the line once the client answers with Go. Its data is
	// the exit code, if the daemon should end meanwhile.
	Offer = 'g'
	// Out and Err go to the standard streams.
	Out = 'o'
	Err = 'e'
	// LastOut and LastErr come before the offer, and go to those streams only if the daemon ends during the call.
	LastOut = 'O'
	LastErr = 'E'
	// Exit holds the exit code.
	Exit = 'x'

	// Go and Cancel are the bytes that the client sends.
	Go     = 'g'
	Cancel = 'c'
)

// Frame puts a header before data.
func Frame(kind byte, data []byte) []byte {
	n := len(data)
	return append([]byte{kind, byte(n >> 24), byte(n >> 16), byte(n >> 8), byte(n)}, data...)
}

package relay

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
)

// A frame is a native message: four bytes of length, then JSON. Ours hold [link,message], where link 0 is
// the host and any other an engine; [link,null] says that the engine has hung up. A message that is too
// long for one frame travels as several [link,"base64",isLast].
const (
	// The browser closes the port on one byte more.
	largestToBrowser   = 1 << 20
	largestFromBrowser = 64 << 20
	// What is left for a message beside the brackets, the link and the flag.
	room = largestToBrowser - 64
)

var errMalformed = errors.New("the browser sent a message that is not the extension's")

// framesOf makes the frames that carry one message.
func framesOf(link int, message []byte) (frames []byte) {
	add := func(format string, args ...any) {
		start := len(frames)
		frames = fmt.Appendf(append(frames, 0, 0, 0, 0), format, args...)
		binary.NativeEndian.PutUint32(frames[start:], uint32(len(frames)-start-4))
	}
	if len(message) <= room {
		add("[%d,%s]", link, message)
		return frames
	}
	for len(message) > 0 {
		piece := message[:min(len(message), base64.StdEncoding.DecodedLen(room))]
		message = message[len(piece):]
		add(`[%d,"%s",%t]`, link, base64.StdEncoding.EncodeToString(piece), len(message) == 0)
	}
	return frames
}

// readFrame leaves the message undecoded, since the host only passes it on.
func readFrame(from io.Reader) (link int, message []byte, err error) {
	var length [4]byte
	if _, err := io.ReadFull(from, length[:]); err != nil {
		return 0, nil, err
	}
	size := binary.NativeEndian.Uint32(length[:])
	if size > largestFromBrowser {
		return 0, nil, errMalformed
	}
	frame := make([]byte, size)
	if _, err := io.ReadFull(from, frame); err != nil {
		return 0, nil, err
	}
	inner, opens := bytes.CutPrefix(frame, []byte("["))
	inner, closes := bytes.CutSuffix(inner, []byte("]"))
	digits, message, _ := bytes.Cut(inner, []byte(","))
	link, err = strconv.Atoi(string(digits))
	if err != nil || !opens || !closes || link < 0 || len(message) == 0 {
		return 0, nil, errMalformed
	}
	return link, message, nil
}

package relay

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"strings"
	"testing"
)

func TestNoFrameIsOverTheBrowsersLimit(t *testing.T) {
	for _, size := range []int{2, room, room + 1, largestToBrowser, 3*largestToBrowser + 1} {
		message := []byte(`"` + strings.Repeat("x", size-2) + `"`)
		var joined []byte
		for frames, last := framesOf(math.MaxInt, message), false; len(frames) > 0 || !last; {
			length := binary.NativeEndian.Uint32(frames)
			var parts []json.RawMessage
			if err := json.Unmarshal(frames[4:4+length], &parts); err != nil || length > largestToBrowser || last {
				t.Fatalf("a message of %d bytes has a frame of %d: %v", size, length, err)
			}
			piece := []byte(parts[1])
			last = len(parts) == 2 || string(parts[2]) == "true"
			if len(parts) == 3 && json.Unmarshal(parts[1], &piece) != nil {
				t.Fatal("a piece is not base64")
			}
			joined, frames = append(joined, piece...), frames[4+length:]
		}
		if !bytes.Equal(joined, message) {
			t.Errorf("a message of %d bytes arrives as one of %d", size, len(joined))
		}
	}
}

func FuzzReadFrame(f *testing.F) {
	f.Add(framesOf(3, []byte(`{"id":1}`)))
	f.Add([]byte("\x02\x00\x00\x00[]"))
	f.Add([]byte("\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, frame []byte) {
		link, message, err := readFrame(bytes.NewReader(frame))
		if err != nil || len(message) > room {
			return
		}
		linkAgain, again, err := readFrame(bytes.NewReader(framesOf(link, message)))
		if err != nil || linkAgain != link || !bytes.Equal(again, message) {
			t.Errorf("%d %q came back as %d %q: %v", link, message, linkAgain, again, err)
		}
	})
}

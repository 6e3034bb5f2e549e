package native

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"tabwarden/broker/model"
)

// readMessage does what the extension does with the host's frames.
func readMessage(t *testing.T, frames io.Reader) string {
	t.Helper()
	var message strings.Builder
	for {
		frame, err := readFrame(frames)
		if err != nil || len(frame) > maxFrameBytes {
			t.Fatalf("a frame of %d bytes, %v", len(frame), err)
		}
		if !bytes.HasPrefix(frame, []byte(`{"chunk"`)) {
			return string(frame)
		}
		var piece chunk
		must(t, json.Unmarshal(frame, &piece))
		if message.WriteString(piece.Text); piece.Last {
			return message.String()
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestNoFrameIsOverChromesLimit(t *testing.T) {
	for _, message := range []string{
		strings.Repeat("a", maxFrameBytes),
		strings.Repeat("a", maxFrameBytes+1),
		strings.Repeat("<", 2*maxFrameBytes),
		strings.Repeat("a😀\"", maxFrameBytes/2),
	} {
		var frames bytes.Buffer
		must(t, writeMessage(&frames, []byte(message)))
		if got := readMessage(t, &frames); got != message || frames.Len() > 0 {
			t.Errorf("%d bytes of %.6q came out as %d", len(message), message, len(got))
		}
	}
}

func TestAnOversizeFrameIsRefusedUnread(t *testing.T) {
	_, err := readFrame(bytes.NewReader(binary.NativeEndian.AppendUint32(nil, model.MaxMessageBytes+1)))
	if err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("err = %v", err)
	}
}

func FuzzFrames(f *testing.F) {
	f.Add([]byte("\x02\x00\x00\x00[]\x00\x00\x00\x00"))
	f.Add([]byte("\x09\x00\x00\x00[]"))
	f.Add([]byte("stray text\n"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		var again bytes.Buffer
		for in := bytes.NewReader(stream); ; {
			frame, err := readFrame(in)
			if err != nil {
				break
			}
			must(t, writeFrame(&again, frame))
		}
		if !bytes.HasPrefix(stream, again.Bytes()) {
			t.Errorf("the frames of %q are written as %q", stream, again.Bytes())
		}
	})
}

func FuzzChunks(f *testing.F) {
	f.Add("é漢😀\"\\\u2028<😀😀", uint8(0))
	f.Add("\x80\x80\x80\x80\x80\x80\x80", uint8(1))
	f.Fuzz(func(t *testing.T, message string, extra uint8) {
		var frames bytes.Buffer
		must(t, writeChunks(&frames, []byte(message), utf8.UTFMax+int(extra)))
		if got := readMessage(t, &frames); utf8.ValidString(message) && got != message {
			t.Errorf("%q came out as %q", message, got)
		}
	})
}

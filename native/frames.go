package native

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf8"

	"tabwarden/broker/model"
)

const (
	// maxFrameBytes is the most that Chrome takes from a host; a larger frame closes the port. Towards
	// the host Chrome's limit equals model.MaxMessageBytes, so that direction needs no chunks.
	maxFrameBytes = 1 << 20
	// chunkBytes leaves room for the worst that quoting can do, which is six bytes for one.
	chunkBytes = (maxFrameBytes - len(`{"chunk":"","last":false}`)) / 6
)

// chunk is a piece of a message that is too large for one frame.
type chunk struct {
	Text string `json:"chunk"`
	Last bool   `json:"last"`
}

// readFrame reads one Native Messaging frame: a 32-bit length, then that much JSON.
func readFrame(r io.Reader) ([]byte, error) {
	var length uint32
	if err := binary.Read(r, binary.NativeEndian, &length); err != nil {
		return nil, err
	}
	if length > model.MaxMessageBytes {
		return nil, fmt.Errorf("a frame of %d bytes is over the limit of %d", length, model.MaxMessageBytes)
	}
	frame := make([]byte, length)
	_, err := io.ReadFull(r, frame)
	return frame, err
}

func writeFrame(w io.Writer, data []byte) error {
	frame := binary.NativeEndian.AppendUint32(make([]byte, 0, 4+len(data)), uint32(len(data)))
	_, err := w.Write(append(frame, data...))
	return err
}

func writeJSON(w io.Writer, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return writeFrame(w, data)
}

// writeMessage writes a message as one frame if it fits, and else as chunks for the extension to join.
func writeMessage(w io.Writer, message []byte) error {
	if len(message) <= maxFrameBytes {
		return writeFrame(w, message)
	}
	return writeChunks(w, message, chunkBytes)
}

// writeChunks cuts between characters, so size must be at least utf8.UTFMax.
func writeChunks(w io.Writer, message []byte, size int) error {
	for len(message) > size {
		end := size
		for end > size-utf8.UTFMax+1 && !utf8.RuneStart(message[end]) {
			end--
		}
		if err := writeJSON(w, chunk{Text: string(message[:end])}); err != nil {
			return err
		}
		message = message[end:]
	}
	return writeJSON(w, chunk{Text: string(message), Last: true})
}

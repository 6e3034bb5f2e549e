package profiles

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"

	"tabwarden/broker/browser"
)

// closeTimeout is how long a browser gets to close by itself before it is killed.
const closeTimeout = 20 * time.Second

var (
	errExited = errors.New("the browser has exited")
	errSilent = errors.New("the browser does not answer")
)

// pipedBrowser is a browser process with a debugging pipe. It is for one goroutine.
type pipedBrowser struct {
	process  *exec.Cmd
	commands *os.File
	lastID   int
	replies  chan pipeReply
	exited   chan struct{}
}

type pipeReply struct {
	ID    int               `json:"id"`
	Error *browser.CDPError `json:"error"`
}

func startPiped(command []string, log io.Writer) (*pipedBrowser, error) {
	theirCommands, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirCommands.Close()
	replies, theirReplies, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirReplies.Close()

	process := exec.Command(command[0], append(command[1:], "--remote-debugging-pipe")...)
	process.Stderr = log
	process.WaitDelay = 200 * time.Millisecond // Its helpers can hold the log open after it has gone.
	if err := passPipe(process, theirCommands, theirReplies); err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	b := &pipedBrowser{process: process, commands: commands, replies: make(chan pipeReply, 1), exited: make(chan struct{})}
	go b.readReplies(bufio.NewReader(replies))
	go func() {
		_ = process.Wait() // ProcessState tells how it ended.
		close(b.exited)
	}()
	return b, nil
}

func (b *pipedBrowser) readReplies(pipe *bufio.Reader) {
	for {
		message, err := pipe.ReadBytes(0)
		if err != nil {
			return
		}
		var reply pipeReply
		if json.Unmarshal(message[:len(message)-1], &reply) == nil && reply.ID != 0 {
			b.replies <- reply
		}
	}
}

// send writes a command. If that fails the browser is going, which the caller learns from exited.
func (b *pipedBrowser) send(method string, params map[string]string) {
	b.lastID++
	message, _ := json.Marshal(map[string]any{"id": b.lastID, "method": method, "params": params})
	_, _ = b.commands.Write(append(message, 0))
}

// loadExtension loads the extension for this run, or loads it anew.
func (b *pipedBrowser) loadExtension(dir string) error {
	b.send("Extensions.loadUnpacked", map[string]string{"path": dir})
	timeout := time.After(launchTimeout)
	for {
		select {
		case reply := <-b.replies:
			if reply.ID != b.lastID {
				continue
			}
			if reply.Error != nil {
				return reply.Error
			}
			return nil
		case <-b.exited:
			return errExited
		case <-timeout:
			return errSilent
		}
	}
}

// close ends the browser, cleanly if it will.
func (b *pipedBrowser) close() {
	b.send("Browser.close", map[string]string{})
	select {
	case <-b.exited:
	case <-time.After(closeTimeout):
		b.kill()
	}
}

func (b *pipedBrowser) kill() {
	_ = b.process.Process.Kill() // It fails only if the browser has gone already.
	<-b.exited
}

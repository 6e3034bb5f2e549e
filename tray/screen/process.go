// Package screen is the process in which Fyne draws the window and pop-ups. It is apart from the
// tray's, because Fyne exits where OpenGL is missing and holds much memory while it runs.
//
// The two talk in lines of JSON over the child's standard input and output. The person's token goes
// that way too, since other programs can read a command line or an environment.
package screen

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"

	"tabwarden/broker/home"
	"tabwarden/tray/window"
)

// Flag makes the executable the screen process.
const Flag = "--screen"

// greeting is the first line to the child. Each later line is a window.View to open.
type greeting struct {
	Home  home.Home
	Token string
}

// Report is a line from the child.
type Report struct {
	// Drew says that a window has come up, so OpenGL works.
	Drew bool `json:",omitempty"`
	// WindowClosed says that the person closed the window.
	WindowClosed bool `json:",omitempty"`
	// Copy is text for the clipboard.
	Copy string `json:",omitempty"`
}

// Process is a running screen process.
type Process struct {
	cmd     *exec.Cmd
	orders  io.WriteCloser
	reports io.Reader
}

// Start starts the process. It shows a pop-up for whatever waits, and logs to logs/window.log.
func Start(h home.Home, token string) (*Process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &Process{cmd: exec.Command(self, Flag)}
	if log, err := os.Create(h.Path("logs", "window.log")); err == nil { // a full disk must not keep the window shut
		defer log.Close()
		p.cmd.Stderr = log
	}
	if p.orders, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if p.reports, err = p.cmd.StdoutPipe(); err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	p.send(greeting{Home: h, Token: token})
	return p, nil
}

// Open brings up the window.
func (p *Process) Open(view window.View) { p.send(view) }

func (p *Process) send(order any) {
	_ = json.NewEncoder(p.orders).Encode(order) // Listen reports a child that has died
}

// Stop makes the process exit, as the tray's own death does.
func (p *Process) Stop() { p.orders.Close() }

// Listen passes on each report, and returns how the process ended.
func (p *Process) Listen(heard func(Report)) error {
	for lines := json.NewDecoder(p.reports); ; {
		var report Report
		if lines.Decode(&report) != nil {
			p.Stop()
			return p.cmd.Wait()
		}
		heard(report)
	}
}

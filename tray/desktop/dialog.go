// Package desktop is what the system offers without OpenGL: the clipboard, message boxes and file
// choosers, from Win32 on Windows and from GTK on Linux.
package desktop

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"time"
)

// DialogFlag makes the executable show one dialog. A dialog has a process of its own, so that it
// blocks nothing and can be taken off the screen by ending the process.
const DialogFlag = "--dialog"

// Kind says what a dialog is for.
type Kind int

// The kinds of dialog, each with what Show returns unless the person cancels.
const (
	Notice     Kind = iota // nothing
	Question               // Yes or No
	OpenFile               // the path
	SaveFile               // the path
	OpenFolder             // the path
)

// The answers to a Question.
const (
	Yes = "yes"
	No  = "no"
)

// Dialog is one of the system's own dialogs.
type Dialog struct {
	Kind  Kind
	Title string
	// Text is the message, or the name proposed for a file.
	Text string
	// YesLabel, NoLabel and CancelLabel label the buttons. Where the system cannot, Legend explains them.
	YesLabel, NoLabel, CancelLabel, Legend string
	// SettleTime is how long after a Question appears its answers begin to count.
	SettleTime time.Duration
}

// Show waits for the person's answer, which is empty if they cancel. The dialog closes when ctx ends.
func Show(ctx context.Context, dialog Dialog) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	request, err := json.Marshal(dialog)
	if err != nil {
		return "", err
	}
	cmd := exec.CommandContext(ctx, self, DialogFlag)
	cmd.Stdin = bytes.NewReader(request)
	answer, err := cmd.Output()
	return string(answer), err
}

// RunDialog is the process that Show starts.
func RunDialog() error {
	var dialog Dialog
	if err := json.NewDecoder(os.Stdin).Decode(&dialog); err != nil {
		return err
	}
	answer, err := dialog.run()
	if err == nil {
		_, err = os.Stdout.WriteString(answer)
	}
	return err
}

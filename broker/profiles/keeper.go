package profiles

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"tabwarden/broker/model"
	"tabwarden/extension"
)

// keeperFlag is followed by the profile's folder, the extension's folder and the browser's command.
const keeperFlag = "--keep-browser"

const (
	launchTimeout = 30 * time.Second
	// lockTimeout outlasts the moment for which the broker holds the lock to see whether it is free.
	lockTimeout = 2 * time.Second
	watchEvery  = 200 * time.Millisecond
	maxLogBytes = 256 << 10
)

// handedOverCodes are what a browser exits with when another already runs on its data folder.
var handedOverCodes = []int{0, 21, 24}

// report is the one thing that a keeper writes to its standard output.
type report struct {
	Problem *model.Problem `json:"problem"`
}

// IsKeeperLaunch reports whether this program was started as a browser's keeper.
func IsKeeperLaunch(args []string) bool { return len(args) > 3 && args[0] == keeperFlag }

// RunKeeper starts a browser, loads the extension into it, and stays until the browser has gone.
func RunKeeper(args []string) error {
	k := keeper{folder: folder(args[1]), extensionDir: args[2]}
	// The broker may be gone before the report, and a write to a closed pipe would end the keeper.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	lock := k.folder.lock()
	waiting, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	if _, err := lock.TryLockContext(waiting, 5*time.Millisecond); err != nil {
		return tell(model.Fail(model.ProfileInUse, "The profile's browser is already being started. Try again."))
	}
	defer lock.Close()
	log, err := os.Create(k.folder.logFile())
	if err != nil {
		return tell(model.Fail(model.ProfileStartFailed, "The browser's log cannot be written: %v. Check that the disk has room.", err))
	}
	defer log.Close()
	if problem := k.launch(args[3:], log); problem != nil {
		lock.Close() // Whoever hears of the failure must not find the profile running.
		return tell(problem)
	}
	_ = tell(nil) // The browser stays even if nobody is left to hear of it.
	k.watch(ctx)
	return nil
}

func tell(problem *model.Problem) error { return json.NewEncoder(os.Stdout).Encode(report{problem}) }

type keeper struct {
	folder       folder
	extensionDir string
	browser      *pipedBrowser
	// loaded is the time stamp of the extension that the browser runs.
	loaded time.Time
}

func (k *keeper) launch(command []string, log *os.File) *model.Problem {
	var err error
	if k.browser, err = startPiped(command, &cappedLog{file: log, room: maxLogBytes}); err != nil {
		return model.Fail(model.ProfileRuntimeInvalid, "The browser cannot be run: %v. Choose another in Settings or in %s.", err, EnvBrowser)
	}
	err = k.loadExtension()
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errExited):
		return k.explainExit()
	case errors.Is(err, errSilent):
		k.browser.kill()
		return model.Fail(model.ProfileStartTimeout, "%s did not answer within %v. A company policy may forbid remote debugging; %s has what it printed.", command[0], launchTimeout, k.folder.logFile())
	}
	k.browser.close()
	return model.Fail(model.ProfileRuntimeUnsupported, "%s would not load the Tabwarden extension: %v. Update it, or choose another browser in Settings or in %s.", command[0], err, EnvBrowser)
}

func (k *keeper) explainExit() *model.Problem {
	process := k.browser.process
	if slices.Contains(handedOverCodes, process.ProcessState.ExitCode()) {
		return model.Fail(model.ProfileInUse, "%s ended at once, as a browser does when another is open on %s. Close that one, or check that this is a Chromium browser.", process.Path, k.folder.dataDir())
	}
	log, _ := os.ReadFile(k.folder.logFile())
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	lastWords := strings.Join(lines[max(0, len(lines)-3):], " ")
	return model.Fail(model.ProfileStartFailed, "%s ended at once (%v) and said %.600q. Check the browser and its flags; %s has the rest.", process.Path, process.ProcessState, lastWords, k.folder.logFile())
}

func (k *keeper) loadExtension() error {
	k.loaded = k.extensionStamp()
	return k.browser.loadExtension(k.extensionDir)
}

func (k *keeper) extensionStamp() time.Time {
	manifest, err := os.Stat(filepath.Join(k.extensionDir, extension.ManifestFile))
	if err != nil {
		return k.loaded
	}
	return manifest.ModTime()
}

// watch returns when the browser has gone. It closes it on request, and also when the profile has been
// deleted from under it, after which nobody could ask.
func (k *keeper) watch(ctx context.Context) {
	for tick := time.Tick(watchEvery); ; {
		select {
		case <-k.browser.exited:
			return
		case <-tick:
		}
		if _, err := os.Stat(k.folder.logFile()); ctx.Err() != nil || errors.Is(err, os.ErrNotExist) || k.folder.stopRequested() {
			k.browser.close()
			return
		}
		// The extension cannot reload itself here: without developer mode, that would disable it.
		if !k.extensionStamp().Equal(k.loaded) {
			_ = k.loadExtension() // On failure the old one runs on, and the next start tries again.
		}
	}
}

// cappedLog keeps the beginning of what a browser prints, which is where a failed start shows.
type cappedLog struct {
	file *os.File
	room int
}

func (l *cappedLog) Write(text []byte) (int, error) {
	if kept := text[:min(len(text), l.room)]; len(kept) > 0 {
		l.room -= len(kept)
		_, _ = l.file.Write(kept) // A full disk is no reason to block the browser.
	}
	return len(text), nil
}

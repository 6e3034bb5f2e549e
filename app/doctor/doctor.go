// Package doctor tries each hop from an agent to a browser, and says how to fix a broken one.
package doctor

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/profiles"
	"tabwarden/extension"
	"tabwarden/native"
)

const patience = 30 * time.Second

// Run checks the hops in the order in which they depend on each other, so that the first broken one
// is the one to fix. It leaves out those that a broken one hides, and starts no broker or browser.
func Run(ctx context.Context, h home.Home) []control.Check {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	folder := checkHome(h)
	if !folder.OK {
		return []control.Check{folder}
	}
	config, err := h.LoadConfig()
	settings := result("config", h.Path("config.toml"), err)
	if !settings.OK {
		settings.Code = model.ConfigInvalid
	}
	toBroker, beyond := checkBroker(ctx, h)
	executable, err := profiles.FindBrowser(config)
	return slices.Concat([]control.Check{folder, settings}, toBroker,
		[]control.Check{result("browser", executable, err), checkExtension(h)}, checkNativeHost(h), beyond)
}

// result turns a Problem, whose last sentence says what to do, into a Check.
func result(hop, detail string, err error) control.Check {
	if err == nil {
		return control.Check{Hop: hop, OK: true, Detail: detail}
	}
	problem := model.AsProblem(err)
	check := control.Check{Hop: hop, Code: problem.Code, Detail: problem.Message, Fix: restart}
	if cause, fix, found := strings.CutLast(problem.Message, ". "); found {
		check.Detail = cause + "."
		if !strings.Contains(fix, "tabwarden doctor") {
			check.Fix = fix
		}
	}
	return check
}

func checkHome(h home.Home) control.Check {
	info, err := os.Stat(string(h))
	if errors.Is(err, fs.ErrNotExist) {
		err = h.Create()
	} else if err == nil && info.IsDir() && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		// The broker closes the folder when it starts, so this matters only while one runs.
		if _, err := h.ReadRuntime(); err == nil {
			return result("home", "", model.Fail(model.HomeUnusable, "Other users can open %s. Run: chmod 700 %q", h, h))
		}
	}
	if err == nil {
		probe := h.Path(".doctor-" + rand.Text())
		err = home.WriteFile(probe, []byte("doctor"), 0o600)
		_ = os.Remove(probe)
	}
	if err != nil {
		err = model.Fail(model.HomeUnusable, "Cannot write in %s: %v. Check its permissions and the disk's free space, or set %s to another folder.", h, err, home.EnvHome)
	}
	return result("home", string(h), err)
}

// checkExtension also mends, since unpacking writes whichever files differ.
func checkExtension(h home.Home) control.Check {
	dir, err := extension.Install(h)
	if err != nil {
		err = model.Fail(model.ExtensionUnusable, "Tabwarden %v. Remove %s and run this again, which unpacks it anew.", err, h.Path("extension"))
	}
	return result("extension files", dir, err)
}

// checkNativeHost gives one line if every browser's registration is good, and else one for each kind of fault.
func checkNativeHost(h home.Home) (checks []control.Check) {
	if _, err := os.Stat(h.Database()); err != nil {
		return nil // The first start registers it.
	}
	for _, check := range native.Check(h) {
		if check.OK || slices.ContainsFunc(checks, func(seen control.Check) bool { return seen.Code == check.Code }) {
			continue
		}
		// A second home is a choice, and its managed profiles work.
		check.OK = check.Code == model.HostOtherHome && !h.IsDefault()
		checks = append(checks, check)
	}
	if checks == nil {
		return []control.Check{result("native host", "registered with your browsers", nil)}
	}
	return checks
}

package page

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed script/*.js
var scriptFiles embed.FS

// signalBinding is the function through which the script sends signals. Only our world has it.
const signalBinding = "tabwardenSignal"

// worldScript joins the modules of script/ into one classic script, which is all that CDP can inject.
var worldScript = sync.OnceValue(func() string {
	first, last := []string{"script/api.js", "script/guard.js"}, "script/main.js"
	names, _ := fs.Glob(scriptFiles, "script/*.js")
	names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(first, name) || name == last })
	var joined strings.Builder
	for _, name := range slices.Concat(first, names, []string{last}) {
		source, _ := scriptFiles.ReadFile(name)
		joined.Write(source)
	}
	// Comments and indentation go too, since every frame of every page parses this.
	unneeded := regexp.MustCompile(`(?m)^import [^;]*;\n|^export |^ *(//|/\*\* .*\*/$|/\*\*$|\* |\*/$|\*$).*\n|^ +`)
	return "if (!Object.hasOwn(globalThis, 'tabwarden')) (() => {'use strict';\n" + unneeded.ReplaceAllString(joined.String(), "") + "})();"
})

// worldName changes with the script, so that a newer broker never talks to an older one's world.
var worldName = sync.OnceValue(func() string {
	return fmt.Sprintf("tabwarden-%.4x", sha256.Sum256([]byte(worldScript())))
})

package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tabwarden/broker/client"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
)

func (s *shell) pageCommands() []*cobra.Command {
	return []*cobra.Command{
		s.openCommand(),
		s.toolCommand("nav URL", "Take the tab to a URL, or back, forward or reload", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
			return s.run(ctx, "browser_open", arguments{"tab": tabToChoose, "url": args[0]})
		}),
		s.readCommand("read", "Print the page as a tree with refs, or in another --mode", arguments{}),
		s.readCommand("content", "Print the page as Markdown", arguments{"mode": "text"}),
		s.readCommand("interactive", "Print what can be clicked or filled", arguments{"mode": "interactive"}),
		s.readCommand("active", "Ask the person for the tab that they are on, and print it", arguments{"tab": "active"}),
		s.shotCommand(),
		s.evalCommand(),
		s.toolCommand("run FILE", "Evaluate a JavaScript file in the page", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
			return s.evaluateFile(ctx, arguments{}, args[0])
		}),
		s.logsCommand("console", "Print what the page logged", "console"),
		s.logsCommand("net", "Print what the page fetched", "network"),
		s.tabsCommand(),
		s.tabActionCommand("switch", "Bring the tab to the front", "show"),
		s.closeCommand(),
	}
}

func (s *shell) openCommand() *cobra.Command {
	call := arguments{}
	var command *cobra.Command
	command = s.toolCommand("open URL", "Open a new background tab (with --tab, reuse that one)", cobra.ExactArgs(1), func(ctx context.Context, args []string) error {
		call["url"] = args[0]
		if command.Flags().Changed("tab") {
			call["tab"] = tabToChoose
		}
		return s.run(ctx, "browser_open", call)
	})
	argumentFlags(command, call, model.OpenArgs{}, "task")
	return command
}

func (s *shell) readCommand(use, short string, call arguments) *cobra.Command {
	call["tab"] = cmp.Or[any](call["tab"], tabToChoose)
	command := s.toolCommand(use, short, cobra.NoArgs, func(ctx context.Context, _ []string) error { return s.run(ctx, "browser_read", call) })
	argumentFlags(command, call, model.ReadArgs{})
	return command
}

func (s *shell) logsCommand(use, short, kind string) *cobra.Command {
	call := arguments{"tab": tabToChoose, "kind": kind}
	command := s.toolCommand(use, short, cobra.NoArgs, func(ctx context.Context, _ []string) error { return s.run(ctx, "browser_logs", call) })
	argumentFlags(command, call, model.LogsArgs{}, "find", "cursor", when(kind == "network", "body"))
	return command
}

func (s *shell) evalCommand() *cobra.Command {
	call := arguments{}
	var file string
	command := s.toolCommand("eval [SCRIPT]", "Evaluate JavaScript in the page and print its value as JSON", cobra.MaximumNArgs(1),
		func(ctx context.Context, args []string) error {
			switch {
			case len(args) == 0 || args[0] == "-":
				return s.evaluateFile(ctx, call, file)
			case file != "":
				return usage("Give a script or --file, not both.")
			}
			return s.evaluate(ctx, call, args[0])
		})
	command.Flags().StringVarP(&file, "file", "f", "", "read the script from this `FILE` (default with no script: standard input)")
	argumentFlags(command, call, model.EvaluateArgs{}, "ref", "save_as")
	return command
}

func (s *shell) evaluateFile(ctx context.Context, call arguments, file string) error {
	script, err := s.readFile(ctx, file)
	if err != nil {
		return err
	}
	return s.evaluate(ctx, call, script)
}

func (s *shell) evaluate(ctx context.Context, call arguments, script string) error {
	call["tab"], call["script"] = tabToChoose, script
	return s.runForBody(ctx, "browser_evaluate", call)
}

func (s *shell) shotCommand() *cobra.Command {
	call := arguments{"tab": tabToChoose}
	command := s.toolCommand("shot [FILE]", "Save a screenshot as .png, .jpg or .webp", cobra.MaximumNArgs(1), func(ctx context.Context, args []string) error {
		file := cmp.Or(optional(args, 0), "shot-"+strings.Replace(time.Now().Format("20060102-150405.000"), ".", "-", 1)+".png")
		format, known := map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}[strings.ToLower(filepath.Ext(file))]
		if !known {
			return usage("%q is not an image's name. End it in .png, .jpg or .webp.", file)
		}
		call["format"] = format
		reply, err := s.call(ctx, "browser_screenshot", call)
		if err == nil {
			err = saveImage(reply, file)
		}
		result := newOutcome("browser_screenshot", reply, err)
		if result.Images = nil; err == nil {
			result.File = file
		} else if len(reply.Images) > 0 {
			return err
		}
		return s.showOutcome(result)
	})
	command.Aliases = []string{"screenshot"}
	argumentFlags(command, call, model.ScreenshotArgs{}, "ref", "full_page", "region", "observation", "labels", "long_edge")
	return command
}

func saveImage(reply client.Reply, file string) error {
	if len(reply.Images) == 0 {
		return model.Fail(model.InternalError, "The reply holds no image. Run tabwarden doctor.")
	}
	err := os.MkdirAll(filepath.Dir(file), 0o700)
	if err == nil {
		err = home.WriteFile(file, reply.Images[0].Data, 0o600)
	}
	if err != nil {
		return model.Fail(model.StorageFailed, "Cannot write %s: %v. Choose another place.", file, err)
	}
	return nil
}

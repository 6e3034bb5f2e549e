package window

import (
	"os"

	"tabwarden/broker/control"
	"tabwarden/tray/desktop"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

func (ui *UI) foldersTab() page {
	return cardsTab(func() any { return ui.state.Folders }, func() kit.Object {
		line := func(path string, button kit.Object) kit.Object {
			return kit.Row(10, kit.Tile(kit.Folder, kit.Brand, 30), kit.Grow(kit.Body(words.Clip(path, 200)).Wrap()), button)
		}
		add := ui.choosing(desktop.Dialog{Kind: desktop.OpenFolder, Title: words.T("Add a folder")}, func(path string) job {
			return op(ui, control.AddFolder, control.Name{Name: path})
		})
		others := []kit.Object{setting(words.T("Other folders"), words.T("Agents may upload from these and save to them. For any other file, they ask you first."),
			kit.NewButton(words.T("Add a folder"), ui.doing(add)).With(kit.Plus))}
		for _, folder := range ui.state.Folders {
			others = append(others, line(folder, kit.NewButton(words.T("Remove"), ui.doing(op(ui, control.RemoveFolder, control.Name{Name: folder}))).Quiet()))
		}
		return kit.Column(10,
			kit.Card(setting(words.T("Exchange folder"), words.T("Agents' downloads land here. Put files here for them to upload.")),
				line(ui.state.Exchange, kit.NewButton(words.T("Open"), func() { ui.complain(openFolder(ui.state.Exchange)) }))),
			kit.Card(others...))
	})
}

// openFolder makes the folder first, since the broker leaves that until there is a file for it.
func openFolder(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return desktop.OpenInFileManager(folder)
}

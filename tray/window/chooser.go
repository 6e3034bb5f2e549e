package window

import (
	"slices"

	"fyne.io/fyne/v2/widget"

	"tabwarden/broker/control"
	"tabwarden/tray/kit"
	"tabwarden/tray/words"
)

// option is a value and its label in a drop-down list.
type option struct{ value, label string }

func profileOptions(state control.State) (options []option) {
	for _, p := range state.Profiles {
		options = append(options, option{p.Name, words.Profile(p)})
	}
	return options
}

// chooser is a drop-down list that keeps *value. Its first line stands for the empty value.
func chooser(none string, options []option, value *string, changed func()) kit.Object {
	options = append([]option{{label: none}}, options...)
	labels := make([]string, len(options))
	for i, o := range options {
		// The list tells its lines apart by their labels.
		if labels[i] = o.label; slices.Contains(labels[:i], labels[i]) {
			labels[i] = words.Join(o.label, o.value)
		}
	}
	list := widget.NewSelect(labels, nil)
	list.Selected = labels[max(0, slices.IndexFunc(options, func(o option) bool { return o.value == *value }))]
	list.OnChanged = func(string) {
		*value = options[list.SelectedIndex()].value
		changed()
	}
	return kit.Select(list)
}

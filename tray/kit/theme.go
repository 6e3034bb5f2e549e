// Package kit is Tabwarden's look: its theme, and the few widgets and layouts that every view is
// made of. Colours are resolved when a widget is made, so a change of theme builds the views anew.
package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Color names a colour of the theme.
type Color = fyne.ThemeColorName

// The colours that views choose from.
const (
	Ink      = theme.ColorNameForeground
	Faint    = theme.ColorNamePlaceHolder
	Brand    = theme.ColorNamePrimary
	Good     = theme.ColorNameSuccess
	Caution  = theme.ColorNameWarning
	Bad      = theme.ColorNameError
	Line     = theme.ColorNameSeparator
	Backdrop = theme.ColorNameBackground
	Surface  = theme.ColorNameOverlayBackground
	Sunken   = theme.ColorNameHeaderBackground
	Clear    = Color("clear")
)

// palette holds each colour as RRGGBBAA, light and then dark.
var palette = map[Color][2]uint32{
	Ink:      {0x1B1D29FF, 0xECEDF3FF},
	Faint:    {0x62677AFF, 0x9CA1B4FF},
	Brand:    {0x4A50D8FF, 0x8B93FFFF},
	Good:     {0x13793AFF, 0x4FCB82FF},
	Caution:  {0x9A5B00FF, 0xF2B63DFF},
	Bad:      {0xC42B24FF, 0xFF8079FF},
	Line:     {0xE2E4ECFF, 0x30333FFF},
	Backdrop: {0xF8F9FCFF, 0x16171DFF},
	Surface:  {0xFFFFFFFF, 0x20222BFF},
	Sunken:   {0xEFF1F7FF, 0x111217FF},
	Clear:    {0, 0},

	theme.ColorNameForegroundOnPrimary: {0xFFFFFFFF, 0x12143AFF},
	theme.ColorNameButton:              {0xFFFFFFFF, 0x2A2D38FF},
	theme.ColorNameInputBackground:     {0xFFFFFFFF, 0x2A2D38FF},
	theme.ColorNameInputBorder:         {0xCDD0DCFF, 0x454959FF},
	theme.ColorNameMenuBackground:      {0xFFFFFFFF, 0x2A2D38FF},
	theme.ColorNameDisabled:            {0xA3A7B6FF, 0x666B7DFF},
	theme.ColorNameHover:               {0x1B1D290C, 0xFFFFFF10},
	theme.ColorNameFocus:               {0x4A50D833, 0x8B93FF44},
	theme.ColorNameSelection:           {0x4A50D833, 0x8B93FF44},
	theme.ColorNameShadow:              {0x1B1D291A, 0x00000050},
	theme.ColorNameScrollBar:           {0x1B1D2944, 0xFFFFFF44},
	theme.ColorNameScrollBarBackground: {0, 0},
}

var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText:            13,
	theme.SizeNameInlineIcon:      18,
	theme.SizeNameInputRadius:     7,
	theme.SizeNameSelectionRadius: 7,
	theme.SizeNameScrollBar:       10,
}

type look struct {
	fyne.Theme
	mode    string
	chinese bool
}

// Theme returns the theme. mode is "light", "dark", or empty to follow the system.
func Theme(mode string, chinese bool) fyne.Theme {
	return look{Theme: theme.DefaultTheme(), mode: mode, chinese: chinese}
}

func (l look) Color(name Color, system fyne.ThemeVariant) color.Color {
	variant, column := theme.VariantLight, 0
	if l.mode == "dark" || l.mode != "light" && system == theme.VariantDark {
		variant, column = theme.VariantDark, 1
	}
	pair, ok := palette[name]
	if !ok {
		return l.Theme.Color(name, variant)
	}
	rgba := pair[column]
	return color.NRGBA{R: uint8(rgba >> 24), G: uint8(rgba >> 16), B: uint8(rgba >> 8), A: uint8(rgba)}
}

func (l look) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := sizes[name]; ok {
		return size
	}
	return l.Theme.Size(name)
}

func (l look) Font(style fyne.TextStyle) fyne.Resource {
	if l.chinese && !style.Monospace && !style.Symbol {
		if font := chineseFont(style.Bold); font != nil {
			return font
		}
	}
	return l.Theme.Font(style)
}

// mix returns the opaque colour that lies the given share of the way from one colour to another.
func mix(from, to Color, share float32) color.Color {
	a, b := nrgba(from), nrgba(to)
	between := func(x, y uint8) uint8 { return uint8(float32(x) + (float32(y)-float32(x))*share) }
	return color.NRGBA{R: between(a.R, b.R), G: between(a.G, b.G), B: between(a.B, b.B), A: 0xFF}
}

// wash is a pale ground for text of the same colour.
func wash(tone Color) color.Color { return mix(Surface, tone, 0.12) }

func nrgba(name Color) color.NRGBA { return color.NRGBAModel.Convert(theme.Color(name)).(color.NRGBA) }

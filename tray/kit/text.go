package kit

import (
	"math"
	"sort"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"github.com/go-text/typesetting/segmenter"
)

// Text is plain text without padding: one line that ends in an ellipsis where it does not fit, or
// a paragraph. Unlike Fyne's label, it breaks Chinese lines where Unicode says.
type Text struct {
	widget.BaseWidget
	Content string

	size  float32
	style fyne.TextStyle
	color Color
	align fyne.TextAlign
	wraps bool
}

func newText(content string, size float32, bold bool, color Color) *Text {
	t := &Text{Content: content, size: size, style: fyne.TextStyle{Bold: bold}, color: color}
	t.ExtendBaseWidget(t)
	return t
}

// Title is the name of a view.
func Title(content string) *Text { return newText(content, 22, true, Ink) }

// Heading is the name of a card or a dialog.
func Heading(content string) *Text { return newText(content, 15, true, Ink) }

// Strong is the name of a row.
func Strong(content string) *Text { return newText(content, 13, true, Ink) }

// Body is ordinary text.
func Body(content string) *Text { return newText(content, 13, false, Ink) }

// Muted is text that explains.
func Muted(content string) *Text { return newText(content, 13, false, Faint) }

// Small is a caption.
func Small(content string) *Text { return newText(content, 12, false, Faint) }

// Wrap makes the text a paragraph.
func (t *Text) Wrap() *Text { t.wraps = true; return t }

// Tint sets the colour.
func (t *Text) Tint(color Color) *Text { t.color = color; return t }

// Centered centres each line.
func (t *Text) Centered() *Text { t.align = fyne.TextAlignCenter; return t }

func (t *Text) width(line string) float32 { return fyne.MeasureText(line, t.size, t.style).Width }

// lineHeight is even, so that text and icons centre on whole pixels.
func (t *Text) lineHeight() float32 { return 2 * float32(math.Round(float64(t.size)*0.7)) }

// fitting returns how many of the runes fit in width when followed by suffix, and at least one.
func (t *Text) fitting(runes []rune, suffix string, width float32) int {
	return max(1, sort.Search(len(runes), func(n int) bool { return t.width(string(runes[:n+1])+suffix) > width }))
}

func (t *Text) lines(width float32) []string {
	if width <= 0 || t.Content == "" || t.width(t.Content) <= width+0.5 {
		return []string{t.Content}
	}
	runes := []rune(t.Content)
	if !t.wraps {
		return []string{string(runes[:t.fitting(runes, "…", width)]) + "…"}
	}
	var breaker segmenter.Segmenter
	breaker.Init(runes)
	var lines []string
	var line []rune
	for words := breaker.LineIterator(); words.Next(); {
		word := words.Line().Text
		if len(line) > 0 && t.width(strings.TrimRight(string(line)+string(word), " ")) > width {
			lines, line = append(lines, strings.TrimRight(string(line), " ")), nil
		}
		line = append(line, word...)
		for len(line) > 1 && t.width(strings.TrimRight(string(line), " ")) > width {
			n := t.fitting(line, "", width)
			lines, line = append(lines, string(line[:n])), line[n:]
		}
	}
	return append(lines, string(line))
}

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer { return &textRenderer{text: t, width: -1} }

type textRenderer struct {
	text  *Text
	width float32
	lines []fyne.CanvasObject
}

func (r *textRenderer) Layout(size fyne.Size) {
	if size.Width == r.width {
		return
	}
	t := r.text
	r.width, r.lines = size.Width, nil
	// Fonts differ in the room above their letters, so the baseline is set and not the top.
	natural, ascent := fyne.CurrentApp().Driver().RenderedTextSize(" ", t.size, t.style, nil)
	top := float32(math.Round(float64(t.lineHeight()/2+t.size*0.35)) - math.Ceil(float64(ascent)))
	for i, content := range t.lines(size.Width) {
		line := &canvas.Text{Text: content, Color: theme.Color(t.color), TextSize: t.size, TextStyle: t.style, Alignment: t.align}
		line.Move(fyne.NewPos(0, top+float32(i)*t.lineHeight()))
		line.Resize(fyne.NewSize(size.Width, natural.Height))
		r.lines = append(r.lines, line)
	}
}

// MinSize of a paragraph is its height at the width that it was last given.
func (r *textRenderer) MinSize() fyne.Size {
	t := r.text
	if t.wraps {
		return fyne.NewSize(0, float32(max(1, len(r.lines)))*t.lineHeight())
	}
	return fyne.NewSize(t.width(t.Content), t.lineHeight())
}

func (r *textRenderer) Objects() []fyne.CanvasObject { return r.lines }
func (r *textRenderer) Refresh()                     { r.Layout(r.text.Size()) }
func (r *textRenderer) Destroy()                     {}

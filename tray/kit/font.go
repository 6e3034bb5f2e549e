package kit

import (
	"io"
	"log"
	"os"
	"slices"
	"sync"

	"fyne.io/fyne/v2"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
)

// Fyne finds a system font for any character that its own lack, but for Chinese it takes a Japanese
// one first, and never a bold one. So the Chinese interface names the system's Chinese font itself.
var (
	chineseFamilies = []string{font.NormalizeFamily("Microsoft YaHei"), font.NormalizeFamily("Noto Sans CJK SC")}
	chineseRegular  = sync.OnceValue(func() fyne.Resource { return findChinese(font.WeightNormal) })
	chineseBold     = sync.OnceValue(func() fyne.Resource { return findChinese(font.WeightBold) })
)

// chineseFont returns nil if the system has none of the families.
func chineseFont(bold bool) fyne.Resource {
	if bold {
		return chineseBold()
	}
	return chineseRegular()
}

func findChinese(weight font.Weight) fyne.Resource {
	installed, _ := fontscan.SystemFonts(log.New(io.Discard, "", 0), "") // without any, Fyne's own choice stands
	for _, face := range installed {
		if face.Aspect.Weight != weight || !slices.Contains(chineseFamilies, face.Family) {
			continue
		}
		if data, err := extractFace(face.Location); err == nil {
			return fyne.NewStaticResource(face.Location.File, data)
		}
	}
	return nil
}

// extractFace copies one face out of a font collection, which Fyne cannot read.
func extractFace(at fontscan.Location) ([]byte, error) {
	file, err := os.Open(at.File)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	faces, err := opentype.NewLoaders(file)
	if err != nil {
		return nil, err
	}
	face := faces[at.Index]
	var tables []opentype.Table
	for _, tag := range face.Tables() {
		content, err := face.RawTable(tag)
		if err != nil {
			return nil, err
		}
		tables = append(tables, opentype.Table{Tag: tag, Content: content})
	}
	return opentype.WriteTTF(tables), nil
}

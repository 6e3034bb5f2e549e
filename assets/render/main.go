// Command render turns the drawings in source/ into the PNG and ICO files of the working folder.
package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"log"
	"os"

	"github.com/fyne-io/oksvg"
	"github.com/srwiley/rasterx"
	"github.com/tc-hib/winres"
)

const icon = "source/icon.svg"

func main() {
	for _, size := range []int{16, 32, 48, 128, 256} {
		writePNG(fmt.Sprintf("icon-%d.png", size), size, icon)
	}
	writeICO("icon.ico", []int{16, 20, 24, 32, 40, 48, 64, 256}, icon)

	for _, mood := range []string{"idle", "working", "paused", "needs-you"} {
		layers := []string{icon}
		if mood != "idle" {
			layers = append(layers, "source/badge-"+mood+".svg")
		}
		writePNG("tray/"+mood+".png", 64, layers...)
		writeICO("tray/"+mood+".ico", []int{16, 20, 24, 32, 48}, layers...)
	}
}

func draw(size int, layers []string) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, size, size))
	for _, path := range layers {
		layer, err := oksvg.ReadIcon(path)
		check(err)
		layer.SetTarget(0, 0, float64(size), float64(size))
		layer.Draw(rasterx.NewDasher(size, size, rasterx.NewScannerGV(size, size, picture, picture.Bounds())), 1)
	}
	return picture
}

func writePNG(path string, size int, layers ...string) {
	var file bytes.Buffer
	check(png.Encode(&file, draw(size, layers)))
	check(os.WriteFile(path, file.Bytes(), 0o644))
}

func writeICO(path string, sizes []int, layers ...string) {
	var pictures []image.Image
	for _, size := range sizes {
		pictures = append(pictures, draw(size, layers))
	}
	ico, err := winres.NewIconFromImages(pictures)
	check(err)
	var file bytes.Buffer
	check(ico.SaveICO(&file))
	check(os.WriteFile(path, file.Bytes(), 0o644))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

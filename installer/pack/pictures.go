package main

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"

	"golang.org/x/image/bmp"
	"golang.org/x/image/draw"

	"tabwarden/assets"
)

var panelColor = color.RGBA{R: 0x1E, G: 0x20, B: 0x5C, A: 0xFF}

// dialogPictures draws the two backgrounds of the installer's dialogs, in the sizes that WiX fixes.
func dialogPictures() (dialog, banner []byte, err error) {
	icon, err := png.Decode(bytes.NewReader(assets.Icon))
	if err != nil {
		return nil, nil, err
	}
	paint := func(whole, panel, iconArea image.Rectangle) []byte {
		canvas := image.NewRGBA(whole)
		draw.Draw(canvas, whole, image.White, image.Point{}, draw.Src)
		draw.Draw(canvas, panel, image.NewUniform(panelColor), image.Point{}, draw.Src)
		draw.CatmullRom.Scale(canvas, iconArea, icon, icon.Bounds(), draw.Over, nil)
		var file bytes.Buffer
		err = errors.Join(err, bmp.Encode(&file, canvas))
		return file.Bytes()
	}
	dialog = paint(image.Rect(0, 0, 493, 312), image.Rect(0, 0, 164, 312), image.Rect(34, 48, 130, 144))
	banner = paint(image.Rect(0, 0, 493, 58), image.Rectangle{}, image.Rect(441, 9, 481, 49))
	return dialog, banner, err
}

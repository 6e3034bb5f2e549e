package page

import (
	"context"
	"errors"
	"io"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"tabwarden/broker/model"
)

const (
	// maxUpload bounds one step's files together, which pass through the page's memory.
	maxUpload   = 256 << 20
	uploadChunk = 512 << 10
)

// upload is a file as the page's File describes it.
type upload struct {
	Name         string `json:"name"`
	Type         string `json:"type"`
	Size         int64  `json:"size"`
	LastModified int64  `json:"lastModified"`
	path         string
}

func (r *run) upload(ctx context.Context) error {
	files, err := r.uploads(ctx)
	if err != nil {
		return err
	}
	var input aim
	err = r.withTarget(ctx, r.locate, "aimUpload", nil, func(a aim) error {
		input = a
		return nil
	})
	if err == nil && input.Kind == "opener" {
		input.element.frame, err = r.openChooser(ctx, input)
	}
	if err != nil {
		return err
	}
	for index, file := range files {
		if err := r.sendFile(ctx, input.element.frame, index, file.path); err != nil {
			return err
		}
	}
	return r.apply(ctx, input, nil, "giveFiles", files)
}

func (r *run) uploads(ctx context.Context) (files []upload, err error) {
	var total int64
	for _, name := range r.step.Files {
		path, err := r.call.UploadPath(ctx, name)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return nil, model.Fail(model.FileNotFound, "%s is not a file that can be read. Check its name.", Quote(name))
		}
		if total += info.Size(); total > maxUpload {
			return nil, model.Fail(model.PayloadTooLarge, "The files are over %d MB together. Upload fewer, or ask the person to.", maxUpload>>20)
		}
		mediaType, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
		files = append(files, upload{info.Name(), mediaType, info.Size(), info.ModTime().UnixMilli(), path})
	}
	return files, nil
}

// openChooser clicks a control, and has the world of the file input behind it get ready for files.
func (r *run) openChooser(ctx context.Context, opener aim) (*frame, error) {
	r.p.update(func(*attachment) { r.effects.chooser = nil })
	if err := r.clickAt(ctx, func(context.Context) (element, error) { return opener.element, nil }); err != nil {
		return nil, err
	}
	var asked *chooser
	opened, err := r.waitFor(ctx, r.timeout(), func(*attachment) bool {
		asked = r.effects.takeChooser()
		return asked != nil
	})
	if err != nil {
		return nil, err
	}
	if !opened || asked.input == 0 {
		return nil, model.Fail(model.WrongElement, `%s was clicked, but opened no file input. Aim at the input itself, for example with the selector "input[type=file]".`, opener.Label)
	}
	f := opener.element.frame
	if inspectState(r.p, func(a *attachment) string { return a.idOf(f) }) != asked.frameID {
		f = &frame{parent: topFrame, id: asked.frameID}
	}
	w, err := r.p.worldOf(ctx, f)
	if err == nil {
		_, err = r.p.passNodes(ctx, w, "useFileInput", []int64{asked.input})
	}
	return f, err
}

func (r *run) sendFile(ctx context.Context, f *frame, index int, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return model.Fail(model.FileNotFound, "%s cannot be opened. Close the program that holds it, and try again.", Quote(filepath.Base(path)))
	}
	defer file.Close()
	chunk := make([]byte, uploadChunk)
	for {
		n, err := file.Read(chunk)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = r.p.call(ctx, f, nil, "addFileChunk", index, chunk[:n])
		}
		if err == nil {
			err = r.call.Proceed()
		}
		if err != nil {
			return err
		}
	}
}

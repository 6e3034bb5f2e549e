package home

import (
	"os"
	"path/filepath"
	"time"
)

// busyPatience is how long a file that another program holds open is waited for.
const busyPatience = 3 * time.Second

// WriteFile replaces a file in one step, so that no reader and no crash sees half of it.
func WriteFile(path string, data []byte, mode os.FileMode) error {
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(data)
	if err == nil {
		err = temp.Sync()
	}
	if closeErr := temp.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Chmod(temp.Name(), mode)
	}
	if err != nil {
		return err
	}
	return Rename(temp.Name(), path)
}

// Rename is os.Rename, but waits for a file that another program has open for a moment.
func Rename(from, to string) error {
	return whenFree(func() error { return os.Rename(from, to) })
}

func readFile(path string) (data []byte, err error) {
	err = whenFree(func() error {
		data, err = os.ReadFile(path)
		return err
	})
	return data, err
}

// removeFile removes a file if it is there.
func removeFile(path string) error {
	if err := whenFree(func() error { return os.Remove(path) }); !os.IsNotExist(err) {
		return err
	}
	return nil
}

// whenFree repeats a file operation while Windows refuses it because a reader, a virus scanner or
// the search indexer has the file open.
func whenFree(operation func() error) error {
	deadline := time.Now().Add(busyPatience)
	for {
		err := operation()
		if !isBusy(err) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(5 * time.Millisecond)
	}
}

package home

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"tabwarden/broker/home/tomledit"
	"tabwarden/broker/model"
)

const configName = "config.toml"

// configFile is config.toml as it was read.
type configFile struct {
	text   Text
	config Config
	// spelling gives, for each key that is present, the case in which the person wrote it.
	spelling map[string]string
}

// LoadConfig reads config.toml. Without the file, every setting has its default.
func (h Home) LoadConfig() (Config, error) {
	file, err := h.readConfig()
	if err != nil {
		return Config{}, err
	}
	return file.config, nil
}

// SaveConfig writes the settings that changed into config.toml, and keeps the rest of the file as it is.
func (h Home) SaveConfig(config Config) error {
	config = config.normalized()
	settings := config.settings()
	keys := slices.Sorted(maps.Keys(settings))
	for _, key := range keys {
		if err := config.check(key); err != nil {
			return model.Fail(model.InvalidArgument, "%v.", err)
		}
	}
	file, err := h.readConfig()
	if err != nil {
		return err
	}
	body, saved := file.text.Body, file.config.settings()
	for _, key := range keys {
		if reflect.DeepEqual(settings[key], saved[key]) {
			continue
		}
		written, present := file.spelling[key]
		if !present {
			written = key
		}
		if body, err = tomledit.Set(body, settings[key], written); err != nil {
			return err
		}
	}
	if bytes.Equal(body, file.text.Body) {
		return nil
	}
	if err := file.text.Save(body); err != nil {
		return model.Fail(model.StorageFailed, "Cannot save %s: %v. Check the disk's free space and the file's permissions.", h.Path(configName), err)
	}
	return nil
}

func (h Home) readConfig() (configFile, error) {
	path := h.Path(configName)
	text, err := ReadText(path)
	if err != nil {
		return configFile{}, model.Fail(model.StorageFailed, "Cannot read %s: %v. Mend the file, or remove it to use the defaults.", path, err)
	}
	file := configFile{text: text, spelling: map[string]string{}}
	if line, err := file.decode(); err != nil {
		return file, model.Fail(model.InvalidArgument, "%s, line %d: %v. Mend that line or remove it.", path, line, err)
	}
	return file, nil
}

// decode fills in the settings, or returns the first fault and its line.
func (f *configFile) decode() (line int, err error) {
	if fault, ok := errors.AsType[*toml.DecodeError](toml.Unmarshal(f.text.Body, new(map[string]any))); ok {
		line, _ = fault.Position()
		return line, fmt.Errorf("%s (text goes in quotes, and a Windows path in 'single quotes')", strings.TrimPrefix(fault.Error(), "toml: "))
	}
	keys, err := tomledit.Keys(f.text.Body)
	if err != nil {
		return 1, err
	}
	wrongTypeLine := 0
	if fault, ok := errors.AsType[*toml.DecodeError](toml.Unmarshal(f.text.Body, &f.config)); ok {
		wrongTypeLine, _ = fault.Position()
	}
	f.config = f.config.normalized()
	settings := f.config.settings()
	for i, found := range keys {
		written := strings.Join(found.Path, ".")
		key := strings.ToLower(written)
		if _, known := settings[key]; !known {
			return found.Line, fmt.Errorf("there is no setting %q; the settings are %s", written, strings.Join(slices.Sorted(maps.Keys(settings)), ", "))
		}
		if _, repeated := f.spelling[key]; repeated {
			return found.Line, fmt.Errorf("%s is set twice", key)
		}
		f.spelling[key] = written
		if wrongTypeLine > 0 && (i == len(keys)-1 || wrongTypeLine < keys[i+1].Line) {
			return wrongTypeLine, fmt.Errorf("%s must be %s", key, describeType(settings[key]))
		}
		if err := f.config.check(key); err != nil {
			return found.Line, err
		}
	}
	return 0, nil
}

func describeType(setting any) string {
	switch setting.(type) {
	case bool:
		return "true or false, without quotes"
	case []string:
		return `a list such as ["one", "two"]`
	default:
		return "text in quotes"
	}
}

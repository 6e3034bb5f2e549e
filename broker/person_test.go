package broker_test

import (
	"os"
	"testing"

	"tabwarden/broker/home"
)

func TestChangingASettingKeepsWhatThePersonEditedMeanwhile(t *testing.T) {
	withRig(t, func(r *rig) {
		r.must(os.WriteFile(r.home.Path("config.toml"), []byte("browser_args = ['--lang=de']\ntheme = 'light'\n"), 0o600))
		r.must(r.SetConfig(home.Config{Theme: "dark"}))
		if saved, err := r.home.LoadConfig(); err != nil || saved.Theme != "dark" || len(saved.BrowserArgs) != 1 {
			t.Errorf("config.toml holds %+v (%v)", saved, err)
		}
	})
}

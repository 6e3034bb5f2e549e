//go:build !windows

package extension

import "tabwarden/broker/home"

func folder(h home.Home) (string, error) { return h.Path("extension"), nil }

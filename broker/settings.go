package broker

import (
	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/store"
)

// The names of stored settings. A flag is set when its value is not empty.
const (
	pausedSetting      = "paused"
	trayUsedSetting    = "tray_used"
	firstActionSetting = "first_action_done"
	digestKeySetting   = "digest_key"
	portSetting        = "port"
	flagSet            = "1"
)

// set stores a setting. Locked.
func (b *Broker) set(name, value string) error {
	if b.settings[name] == value {
		return nil
	}
	err := b.save(store.Setting{Name: name, Value: value})
	if err == nil {
		b.settings[name] = value
	}
	return err
}

// Config returns the current configuration.
func (b *Broker) Config() home.Config { return get(b, func() home.Config { return b.config }) }

// SetConfig applies a configuration, and writes what it changes to config.toml. What the person has
// edited there since the start stays.
func (b *Broker) SetConfig(config home.Config) error {
	saved, err := b.home.LoadConfig()
	if err != nil {
		return err
	}
	if err := b.home.SaveConfig(saved.WithChanges(b.Config(), config)); err != nil {
		return err
	}
	b.update(func() { b.config = config })
	return nil
}

// LastPort returns the port of the last run, or "".
func (b *Broker) LastPort() string { return get(b, func() string { return b.settings[portSetting] }) }

// RememberPort stores the listener's port, which clients that use HTTP have in their configuration.
func (b *Broker) RememberPort(port string) error {
	return b.locked(func() error { return b.set(portSetting, port) })
}

// SetRemote shows the state of the link to a relay.
func (b *Broker) SetRemote(remote control.Remote) { b.update(func() { b.remote = remote }) }

// RequestWindow asks the tray to open its window.
func (b *Broker) RequestWindow() { b.update(func() { b.showRequests++ }) }

// Package daemon puts a broker together and runs it: the lock on the home, the store, the
// listener and runtime.json. The tray and tabwarden serve both use it.
package daemon

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"
	"uuid"

	"github.com/gofrs/flock"
	"gopkg.in/natefinch/lumberjack.v2"

	"tabwarden/app/doctor"
	"tabwarden/broker"
	"tabwarden/broker/control"
	"tabwarden/broker/gateway"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/profiles"
	"tabwarden/broker/remote"
	"tabwarden/broker/store"
	"tabwarden/extension"
	"tabwarden/native"
)

// ErrRunning is in the error of Start when the home has a broker already.
var ErrRunning = model.Fail(model.BrokerRunning, "Tabwarden is already running for this home. Use that one, or stop it with tabwarden quit.")

const (
	// Other programs try the lock to see whether a broker runs, and hold it for a moment.
	lockWait     = 300 * time.Millisecond
	drainTimeout = 2 * time.Second
)

// Options say where and as what to run.
type Options struct {
	Home home.Home
	// Tray says that pop-ups can reach the person.
	Tray bool
}

// Daemon is a running broker.
type Daemon struct {
	home        home.Home
	broker      *broker.Broker
	link        *remote.Link
	personToken string
	notice      string
	quit        func()
	done        chan struct{}
	// closers undo the start, last first.
	closers []func() error
}

// Start runs a broker in the home. Whatever fails, it leaves the home as it found it.
func Start(options Options) (*Daemon, error) {
	d := &Daemon{home: options.Home, personToken: rand.Text(), done: make(chan struct{})}
	d.quit = sync.OnceFunc(func() { close(d.done) })
	if err := d.start(options.Tray); err != nil {
		_ = d.Close()
		return nil, err
	}
	return d, nil
}

func (d *Daemon) start(tray bool) error {
	if err := d.takeHome(); err != nil {
		return err
	}
	config, err := d.home.LoadConfig()
	if err != nil {
		return err
	}
	db, err := store.Open(d.home.Database())
	if err != nil {
		return err
	}
	d.onClose(db.Close)
	d.broker, err = broker.New(broker.Options{
		Home: d.home, Store: db, Config: config, Tray: tray,
		NewLauncher: func(config func() home.Config) broker.Launcher { return profiles.NewManaged(d.home, config) },
	})
	if err != nil {
		return err
	}
	d.onClose(func() error { d.broker.Close(); return nil })
	if _, err := extension.Install(d.home); err != nil {
		return err
	}
	if err := native.Register(d.home); err != nil {
		// Managed profiles work without it, and the doctor names it.
		slog.Warn("cannot register with the person's browsers", "error", err)
	}
	return d.serve()
}

// takeHome locks the home and sends the log into it.
func (d *Daemon) takeHome() error {
	if err := d.home.Create(); err != nil {
		return model.Fail(model.StorageFailed, "%v. Check the folder's permissions, or set %s to another.", err, home.EnvHome)
	}
	lock := flock.New(d.home.BrokerLock())
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, lockWait/30); errors.Is(err, context.DeadlineExceeded) {
		return ErrRunning
	} else if err != nil {
		return model.Fail(model.StorageFailed, "Cannot lock %s: %v. Check the disk's free space and the folder's permissions.", d.home, err)
	}
	d.onClose(lock.Unlock)
	log := &lumberjack.Logger{Filename: d.home.Path("logs", "tabwarden.log"), MaxSize: 10, MaxBackups: 9, MaxAge: 7}
	slog.SetDefault(slog.New(slog.NewTextHandler(log, nil)))
	d.onClose(log.Close)
	return nil
}

// serve opens the listener and publishes it.
func (d *Daemon) serve() error {
	listener, err := d.listen()
	if err != nil {
		return err
	}
	address := listener.Addr().String()
	runtime := home.Runtime{
		SchemaVersion: 1, InstanceRef: uuid.New().String(), ProcessID: os.Getpid(), StartedAt: time.Now().UTC(),
		Address: address, MCPURL: "http://" + address + model.RouteMCP, RelayURL: "ws://" + address + model.RouteExtension,
		DatabasePath: d.home.Database(), Token: rand.Text(),
	}
	face := gateway.New(gateway.Options{Broker: d.broker, Runtime: runtime, PersonToken: d.personToken, App: app{d}})
	d.link = remote.Start(remote.Options{Home: d.home, Serve: face.Remote, Approve: d.broker.ApproveRemoteApp, Changed: d.broker.SetRemote})

	requests, hangUp := context.WithCancel(context.Background())
	server := &http.Server{
		Handler: face, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute,
		BaseContext: func(net.Listener) context.Context { return requests },
	}
	go func() { _ = server.Serve(listener) }()
	d.onClose(func() error {
		// The broker goes first, so that open calls can still say how far they got.
		d.broker.Close()
		ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
		defer cancel()
		_ = server.Shutdown(ctx)
		face.Drain(ctx)
		d.link.Close()
		hangUp()
		return server.Close()
	})
	if err := d.home.WriteRuntime(runtime); err != nil {
		return model.Fail(model.StorageFailed, "Cannot write runtime.json: %v. Check the disk's free space.", err)
	}
	d.onClose(d.home.RemoveRuntime)
	slog.Info("started", "version", model.Version, "address", address)
	return nil
}

// listen takes the last run's port, which HTTP clients have in their configuration, or else any.
func (d *Daemon) listen() (net.Listener, error) {
	if port := d.broker.LastPort(); port != "" {
		listener, err := net.Listen("tcp", "127.0.0.1:"+port)
		if err == nil {
			return listener, nil
		}
		d.notice = "Port " + port + " is taken, so Tabwarden moved to another. Agents that connect over HTTP need tabwarden config --http again."
		slog.Warn(d.notice)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, model.Fail(model.BrokerNotReady, "Cannot listen on 127.0.0.1: %v. Check that no firewall blocks this computer's own connections.", err)
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	if err := d.broker.RememberPort(port); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

func (d *Daemon) onClose(undo func() error) { d.closers = append(d.closers, undo) }

// Notice returns what the person should know about this start, or "".
func (d *Daemon) Notice() string { return d.notice }

// PersonToken is the token with which the tray and its window speak for the person.
func (d *Daemon) PersonToken() string { return d.personToken }

// Done is closed when someone has asked the broker to quit.
func (d *Daemon) Done() <-chan struct{} { return d.done }

// Close stops the broker and frees the home. Browsers run on.
func (d *Daemon) Close() (err error) {
	for _, undo := range slices.Backward(d.closers) {
		err = errors.Join(err, undo())
	}
	d.closers = nil
	return err
}

// app is the daemon as the control API sees it.
type app struct{ *Daemon }

func (a app) Quit(ctx context.Context, request control.QuitRequest) error {
	defer a.quit()
	if request.Browsers {
		return a.broker.StopManaged(ctx)
	}
	return nil
}

func (a app) Doctor(ctx context.Context) []control.Check { return doctor.Run(ctx, a.home) }

func (a app) Pair(ctx context.Context, pairing control.Pairing) (control.Paired, error) {
	return a.link.Pair(ctx, pairing)
}

func (a app) Unpair(ctx context.Context) error { return a.link.Unpair(ctx) }

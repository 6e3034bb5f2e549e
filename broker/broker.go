// Package broker holds Tabwarden's rules: who may use which browser, tab and site, in what order,
// and what the person has said about it. Every call takes one road: admit, record, run, finish.
//
// One lock guards all state. A method says "Locked" if its caller must hold that lock; such a method
// never waits and never calls a browser or a page.
package broker

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"time"

	"tabwarden/broker/control"
	"tabwarden/broker/home"
	"tabwarden/broker/model"
	"tabwarden/broker/notes"
	"tabwarden/broker/store"
)

// Launcher starts and stops managed browsers, each named by its folder.
type Launcher interface {
	Start(ctx context.Context, id, launchToken string) error
	Stop(ctx context.Context, id string) error
	Running(id string) bool
	Remove(id string) error
}

// Options are what a Broker is made of.
type Options struct {
	Home   home.Home
	Store  *store.Store
	Config home.Config
	// NewLauncher is given the way to read the current configuration.
	NewLauncher func(config func() home.Config) Launcher
	// Tray says that the tray app runs this broker, and so that pop-ups can reach the person.
	Tray bool
}

// Broker is the one authority over a home's browsers. It is safe for concurrent use.
type Broker struct {
	home     home.Home
	store    *store.Store
	launcher Launcher
	notes    *notes.Book
	tray     bool
	// instance is new at every start, and voids the cursors of the last run.
	instance string

	ctx        context.Context
	cancel     context.CancelFunc
	background sync.WaitGroup
	// launches holds one value for each profile that is starting or stopping.
	launches chan struct{}

	mu          sync.Mutex
	afterUnlock []func()
	changed     chan struct{}
	closing     bool
	// awake is the time for which this broker has run, leaving out the computer's sleep.
	awake time.Duration

	config        home.Config
	settings      map[string]string
	lastRefs      map[string]int
	lastEvent     int64
	lastAssigned  int64
	showRequests  int
	waitingLaunch int
	adsPower      adsPowerLink
	remote        control.Remote

	profiles      map[string]*profile
	profileNames  map[string]*profile
	clients       map[string]*client
	tokens        map[string]store.Token
	grants        map[grantKey]store.Grant
	allowances    map[store.Allowance]bool
	rules         map[ruleKey]control.Verdict
	folders       []string
	sessions      map[string]*session
	workspaces    map[string]*workspace
	tabs          map[string]*tab
	closedTabs    []closedTab
	tickets       map[string]*Ticket
	finished      []*Ticket
	confirmations []*confirmation
}

// New loads a broker from its store and takes up the work that the last run left.
func New(options Options) (*Broker, error) {
	b := &Broker{
		home: options.Home, store: options.Store, config: options.Config, tray: options.Tray,
		notes:    notes.Open(options.Home.Path("notes")),
		instance: rand.Text()[:8],
		launches: make(chan struct{}, maxLaunches),
		changed:  make(chan struct{}),
		tickets:  map[string]*Ticket{},
		lastRefs: map[string]int{},
	}
	b.ctx, b.cancel = context.WithCancel(context.Background())
	b.launcher = options.NewLauncher(b.Config)
	if err := b.locked(b.load); err != nil {
		b.Close()
		return nil, err
	}
	b.background.Go(b.keepHouse)
	b.background.Go(b.followAdsPower)
	return b, nil
}

// Close lets running steps end, then stops. Browsers run on, and so does queued work at the next start.
func (b *Broker) Close() {
	b.update(func() { b.closing = true })
	grace, cancel := context.WithTimeout(b.ctx, closeGrace)
	defer cancel()
	_ = b.waitUntil(grace, b.pagesIdle)
	b.cancel()
	b.background.Wait()
}

// pagesIdle reports whether no call is in any page. Locked.
func (b *Broker) pagesIdle() bool {
	for _, t := range b.tabs {
		if len(t.calls) > 0 {
			return false
		}
	}
	return true
}

// save writes a row whose change the caller must not claim unless it is stored. Locked.
func (b *Broker) save(row store.Row) error {
	b.notify()
	return b.store.Put(row)
}

// note writes a row that follows the browser's state, which goes on whether or not it is stored. Locked.
func (b *Broker) note(row store.Row) { logged(b.save(row)) }

// erase deletes a row. Locked.
func (b *Broker) erase(row store.Row) error {
	b.notify()
	return b.store.Delete(row)
}

func logged(err error) {
	if err != nil {
		slog.Error("cannot store a change", "error", err)
	}
}

func now() int64 { return time.Now().UnixMilli() }

func errStopping() error {
	return model.Fail(model.Interrupted, "Tabwarden is stopping. Call again when it is back.")
}

// Package store keeps the broker's records in SQLite.
package store

import (
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	_ "github.com/mattn/go-sqlite3" // the driver

	"tabwarden/broker/model"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Store is an open database. It is safe for concurrent use. A write that has returned survives a
// crash of the process; one followed by Sync also survives a loss of power.
type Store struct {
	path string
	// Long reads have a connection of their own, so that they never delay a call.
	writer, reader *sql.DB
	mappings       sync.Map // table name → *mapping
}

// Open opens the database, makes it if it is missing, and migrates it. It changes no damaged file.
func Open(path string) (*Store, error) {
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_journal_mode=WAL&_synchronous=NORMAL&_busy_timeout=5000&_secure_delete=FAST",
	}
	s := &Store{path: path}
	for _, db := range []**sql.DB{&s.writer, &s.reader} {
		var err error
		if *db, err = sql.Open("sqlite3", address.String()); err != nil {
			return nil, s.problem(err)
		}
		(*db).SetMaxOpenConns(1)
	}
	err := s.verify()
	if err == nil {
		err = s.migrate()
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Close closes the database.
func (s *Store) Close() error { return errors.Join(s.reader.Close(), s.writer.Close()) }

// Sync puts all writes so far on the disk itself.
func (s *Store) Sync() error {
	// A checkpoint may sync nothing while someone reads, and a synchronous commit would hold up all
	// other writes. SQLite keeps no lock on the log's file, so opening and closing it disturbs none.
	log, err := os.OpenFile(s.path+"-wal", os.O_WRONLY, 0)
	if err != nil {
		return s.problem(err)
	}
	return s.problem(errors.Join(log.Sync(), log.Close()))
}

func (s *Store) verify() error {
	var verdict string
	if err := s.writer.QueryRow("PRAGMA quick_check(1)").Scan(&verdict); err != nil {
		return s.problem(err)
	}
	if verdict != "ok" {
		return s.damaged(verdict)
	}
	return nil
}

func (s *Store) migrate() error {
	files, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	var version int
	if err := s.writer.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return s.problem(err)
	}
	if version > len(files) {
		return model.Fail(model.StorageFailed, "A newer Tabwarden wrote %s. Install the newest version; the file is unchanged.", s.path)
	}
	tx, err := s.writer.Begin()
	if err != nil {
		return s.problem(err)
	}
	defer tx.Rollback() //nolint:errcheck // it only fails after Commit
	for i := version; i < len(files); i++ {
		script, err := migrations.ReadFile(files[i])
		if err != nil {
			return err
		}
		if _, err := tx.Exec(fmt.Sprintf("%s\nPRAGMA user_version = %d", script, i+1)); err != nil {
			return s.problem(err)
		}
	}
	return s.problem(tx.Commit())
}

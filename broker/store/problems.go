package store

import (
	"errors"

	"github.com/mattn/go-sqlite3"

	"tabwarden/broker/model"
)

// problem puts a database error in words that the person can act on. It passes nil on.
func (s *Store) problem(err error) error {
	if err == nil {
		return nil
	}
	cause, _ := errors.AsType[sqlite3.Error](err)
	switch cause.Code {
	case sqlite3.ErrFull:
		return model.Fail(model.StorageFailed, "The disk that holds %s is full. Free some space and try again; nothing stored is lost.", s.path)
	case sqlite3.ErrCorrupt, sqlite3.ErrNotADB:
		return s.damaged(err.Error())
	}
	return model.Fail(model.StorageFailed, "Cannot use %s: %v. Check the disk's free space and the file's permissions.", s.path, err)
}

func (s *Store) damaged(detail string) error {
	return model.Fail(model.StorageFailed, "The database %s is damaged (%s) and was left as it is. "+
		"Restore it from a backup, or move it away to start afresh; the logins in the profiles folder stay either way.", s.path, detail)
}

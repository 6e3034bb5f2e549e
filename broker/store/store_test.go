package store

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"tabwarden/broker/control"
	"tabwarden/broker/model"
)

func open(t *testing.T, path string) *Store {
	t.Helper()
	s, err := Open(path)
	must(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRowsSurviveReopeningAtAnAwkwardPath(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "王 & co #1 100%")
	must(t, os.Mkdir(dir, 0o700))
	path := filepath.Join(dir, "tabwarden.db")
	s := open(t, path)
	rows := []Profile{{Ref: "p1", Name: "old"}, {Ref: "p2", Name: "'; DROP TABLE profiles; --", Kind: model.Managed, Killed: true}, {Ref: "p3"}}
	for _, row := range rows {
		must(t, s.Put(row))
	}
	rows[0].Name = "店铺"
	must(t, s.Put(rows[0]))
	must(t, s.Delete(Profile{Ref: "p3"}))
	must(t, s.Close())

	got, err := All[Profile](open(t, path))
	if diff := cmp.Diff(rows[:2], got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestAFileThatCannotBeUsedIsLeftAlone(t *testing.T) {
	for want, spoil := range map[string]func(*Store, string){
		"is damaged (file is not": func(s *Store, path string) {
			must(t, s.Close())
			must(t, os.WriteFile(path, []byte(strings.Repeat("not a database ", 500)), 0o600))
		},
		"is damaged": func(s *Store, path string) {
			must(t, s.Close())
			data, err := os.ReadFile(path)
			must(t, err)
			copy(data[8192:], bytes.Repeat([]byte{0xAB}, 8192))
			must(t, os.WriteFile(path, data, 0o600))
		},
		"newer Tabwarden": func(s *Store, _ string) {
			_, err := s.writer.Exec("PRAGMA user_version = 999")
			must(t, err)
			must(t, s.Close())
		},
	} {
		path := filepath.Join(t.TempDir(), "tabwarden.db")
		spoil(open(t, path), path)
		before, _ := os.ReadFile(path)
		_, err := Open(path)
		if after, _ := os.ReadFile(path); !model.HasCode(err, model.StorageFailed) || !strings.Contains(err.Error(), want) || !bytes.Equal(before, after) {
			t.Errorf("want %q and an unchanged file, got %v", want, err)
		}
	}
}

func TestAFullDiskIsNamedAndLosesNothing(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "tabwarden.db"))
	must(t, s.Put(Setting{"kept", "yes"}))
	_, err := s.writer.Exec("PRAGMA max_page_count = 1")
	must(t, err)
	err = s.Put(Setting{"large", strings.Repeat("x", 1<<20)})
	if rows, _ := All[Setting](s); !model.HasCode(err, model.StorageFailed) || !strings.Contains(err.Error(), "is full") || len(rows) != 1 {
		t.Errorf("%v, with %d rows", err, len(rows))
	}
}

func TestPruningKeepsWhatIsUnfinishedRecentOrThePersons(t *testing.T) {
	s := open(t, filepath.Join(t.TempDir(), "tabwarden.db"))
	now := time.Now()
	old := now.Add(-keepFor - time.Hour).UnixMilli()
	for _, row := range []Row{
		Ticket{Ref: "unfinished", SubmittedAt: old}, Ticket{Ref: "old", FinishedAt: old}, Ticket{Ref: "recent", FinishedAt: now.UnixMilli()},
		Event{ID: 1, At: old, Kind: "approval"}, Event{ID: 2, At: now.UnixMilli(), Kind: "approval", Client: "first"},
	} {
		must(t, s.Put(row))
	}
	_, err := s.writer.Exec(fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		INSERT INTO events SELECT i, ?, 'act', '', '', '', '', '' FROM n`, maxPageEvents+500), now.UnixMilli())
	must(t, err)
	must(t, s.Prune(now))

	tickets, err := All[Ticket](s)
	if err != nil || len(tickets) != 2 || tickets[0].Ref != "unfinished" || tickets[1].Ref != "recent" {
		t.Errorf("tickets: %v, %v", tickets, err)
	}
	var events int
	must(t, s.reader.QueryRow("SELECT count(*) FROM events").Scan(&events))
	if approvals, _ := s.Events(control.Filter{Client: "first"}); events != maxPageEvents+1 || len(approvals) != 1 {
		t.Errorf("%d events, of which the approval %v", events, approvals)
	}
}

package store

import (
	"database/sql"
	"fmt"
	"reflect"
	"strings"
)

// mapping holds the statements of one table, made from its Row's tags.
type mapping struct {
	selectAll   string
	put, remove *sql.Stmt
	keys        []int
}

func (s *Store) mappingOf(row Row) (*mapping, error) {
	if known, ok := s.mappings.Load(row.table()); ok {
		return known.(*mapping), nil
	}
	m := &mapping{}
	var columns, updates, matches []string
	rowType := reflect.TypeOf(row)
	for i := range rowType.NumField() {
		column, isKey := strings.CutSuffix(rowType.Field(i).Tag.Get("db"), ",key")
		columns = append(columns, column)
		if isKey {
			m.keys = append(m.keys, i)
			matches = append(matches, column+" = ?")
		} else {
			updates = append(updates, column+" = excluded."+column)
		}
	}
	onConflict := "NOTHING"
	if len(updates) > 0 {
		onConflict = "UPDATE SET " + strings.Join(updates, ", ")
	}
	names := strings.Join(columns, ", ")
	m.selectAll = fmt.Sprintf("SELECT %s FROM %s ", names, row.table())
	var err error
	m.put, err = s.writer.Prepare(fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s) ON CONFLICT DO %s",
		row.table(), names, strings.Repeat(", ?", len(columns)-1), onConflict))
	if err == nil {
		m.remove, err = s.writer.Prepare(fmt.Sprintf("DELETE FROM %s WHERE %s", row.table(), strings.Join(matches, " AND ")))
	}
	if err != nil {
		return nil, s.problem(err)
	}
	s.mappings.Store(row.table(), m)
	return m, nil
}

// Put inserts a row, or updates the one with its key.
func (s *Store) Put(row Row) error {
	m, err := s.mappingOf(row)
	if err != nil {
		return err
	}
	fields := reflect.ValueOf(row)
	values := make([]any, fields.NumField())
	for i := range values {
		values[i] = fields.Field(i).Interface()
	}
	_, err = m.put.Exec(values...)
	return s.problem(err)
}

// Delete removes the row with this row's key, if there is one.
func (s *Store) Delete(row Row) error {
	m, err := s.mappingOf(row)
	if err != nil {
		return err
	}
	var key []any
	for _, i := range m.keys {
		key = append(key, reflect.ValueOf(row).Field(i).Interface())
	}
	_, err = m.remove.Exec(key...)
	return s.problem(err)
}

// All returns a table's rows in the order in which they were first put.
func All[T Row](s *Store) ([]T, error) { return query[T](s, s.writer, "ORDER BY rowid") }

func query[T Row](s *Store, db *sql.DB, clause string, args ...any) ([]T, error) {
	var row T
	m, err := s.mappingOf(row)
	if err != nil {
		return nil, err
	}
	rows, err := db.Query(m.selectAll+clause, args...)
	if err != nil {
		return nil, s.problem(err)
	}
	defer rows.Close()
	fields := reflect.ValueOf(&row).Elem()
	targets := make([]any, fields.NumField())
	for i := range targets {
		targets[i] = fields.Field(i).Addr().Interface()
	}
	var all []T
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return nil, s.problem(err)
		}
		all = append(all, row)
	}
	return all, s.problem(rows.Err())
}

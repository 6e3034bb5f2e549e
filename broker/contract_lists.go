package broker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tabwarden/broker/contract"
	"tabwarden/broker/model"
)

const defaultPageSize = 50

// listing is one request for a page of a list.
type listing struct {
	size   int
	cursor string
	// scope changes with the query, its owner and the connection, which voids earlier cursors.
	scope string
}

// listing reads a view's paging. p, if not nil, is the profile whose connection the list depends on. Locked.
func (b *Broker) listing(s *session, view contract.View, p *profile) listing {
	l := listing{size: cmp.Or(view.PageSize, defaultPageSize), cursor: view.Cursor}
	view.PageSize, view.Cursor = 0, ""
	scope := fmt.Sprint(b.instance, s.Lineage, view)
	if p != nil {
		scope += fmt.Sprint(p.lostAt.UnixNano())
	}
	if w := b.workspaces[view.WorkspaceRef]; w != nil {
		scope += w.Owner + w.Ending
	}
	l.scope = b.shortDigest(scope)
	return l
}

// paginate cuts one page from items, which are in the order of their refs. A cursor holds the last
// ref shown, so that a list that changes meanwhile neither repeats nor skips.
func paginate[T any](items []T, ref func(T) string, l listing) ([]T, contract.Page, error) {
	if l.cursor != "" {
		after, ok := strings.CutPrefix(l.cursor, l.scope+".")
		if !ok {
			return nil, contract.Page{}, model.Fail(model.CursorInvalid, "The cursor belongs to another query, owner or connection. List again without it.")
		}
		items = slices.DeleteFunc(items, func(item T) bool { return compareRefs(ref(item), after) <= 0 })
	}
	page := contract.Page{ReturnedCount: min(len(items), l.size)}
	if len(items) > l.size {
		page.NextCursor = contract.Text(l.scope + "." + ref(items[l.size-1]))
	}
	return items[:page.ReturnedCount], page, nil
}

// pageOf adds one page of items, as objects, to facts under a name.
func pageOf[T, Object any](facts contract.Facts, name string, items []T, ref func(T) string, object func(T) Object, l listing) error {
	items, page, err := paginate(items, ref, l)
	objects := make([]Object, len(items))
	for i, item := range items {
		objects[i] = object(item)
	}
	facts[name], facts["page"] = objects, page
	return err
}

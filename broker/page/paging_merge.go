package page

import "slices"

// statusLines is how many lines may go when a list grows, such as "Showing 20 of 50".
const statusLines = 3

// extend adds what a page has that the one before it had not, and returns the size of that in bytes.
func (r *reading) extend(before, page reading) (size int) {
	for i, s := range page.sections {
		all := twinOf(page.sections, i, r.sections)
		if all == nil {
			r.sections = append(r.sections, section{name: s.name, head: s.head})
			all = &r.sections[len(r.sections)-1]
		}
		fresh, first := s.rows, false
		if earlier := twinOf(page.sections, i, before.sections); earlier != nil {
			fresh, first = freshRows(earlier.rows, s.rows)
		}
		if first {
			all.rows = slices.Concat(fresh, all.rows)
		} else {
			all.rows = append(all.rows, fresh...)
		}
		all.foot = s.foot
		for _, row := range fresh {
			size += len(row)
		}
	}
	for _, note := range page.notes {
		if !slices.Contains(r.notes, note) {
			r.notes = append(r.notes, note)
		}
	}
	return size
}

// twinOf finds among others the section that sections[i] goes on from: the same in order of those
// with its head.
func twinOf(sections []section, i int, others []section) *section {
	order := 0
	for _, s := range sections[:i] {
		if slices.Equal(s.head, sections[i].head) {
			order++
		}
	}
	for at := range others {
		if slices.Equal(others[at].head, sections[i].head) {
			if order--; order < 0 {
				return &others[at]
			}
		}
	}
	return nil
}

// freshRows returns the rows that are new, and whether they come before the old ones, as a chat's
// earlier messages do. Equal rows on different pages are different rows.
func freshRows(before, now []string) (fresh []string, first bool) {
	grown := len(now) - len(before)
	switch {
	case grown >= 0 && slices.Equal(now[:len(before)], before):
		return now[len(before):], false
	case grown > 0 && slices.Equal(now[grown:], before):
		return now[:grown], true
	}
	// A window that slides over a list shows some rows again. One alone may be a coincidence.
	for overlap := min(len(before), len(now)); overlap > 1; overlap-- {
		if slices.Equal(before[len(before)-overlap:], now[:overlap]) {
			return now[overlap:], false
		}
	}
	// A list that has grown in the middle of a page leaves nearly all of that in place.
	left := map[string]int{}
	for _, row := range before {
		left[row]++
	}
	for _, row := range now {
		if left[row]--; left[row] < 0 {
			fresh = append(fresh, row)
		}
	}
	stayed := len(now) - len(fresh)
	if gone := len(before) - stayed; grown > 0 && gone <= statusLines && stayed > gone {
		return fresh, false
	}
	return now, false
}

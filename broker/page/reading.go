package page

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tabwarden/broker/model"
	"tabwarden/broker/page/csvfile"
)

// readMode is a way of reading the page.
type readMode struct {
	// method is the script's. The two modes of the tree have none.
	method string
	// unit is what it counts, and nothing what it says of a page that has none.
	unit, nothing string
	// tabular is set if the method gives a line of JSON for each table.
	tabular bool
}

var readModes = map[string]readMode{
	"tree":        {unit: "line", nothing: "(nothing visible)"},
	"interactive": {unit: "line", nothing: "(nothing to act on)"},
	"text":        {method: "readText", unit: "line", nothing: "(nothing visible)"},
	"html":        {method: "readHtml", unit: "line", nothing: "(nothing visible)"},
	"links":       {method: "readLinks", unit: "link", nothing: "(no links)"},
	"table":       {method: "readTables", unit: "row", nothing: "(no table; for a list that only looks like one, use the mode text)", tabular: true},
	"messages":    {method: "readMessages", unit: "message", nothing: "(no messages; give the selector of their list, or use the mode text)", tabular: true},
}

// cellBreak parts the cells of a row. The script leaves no tab in a cell.
const cellBreak = "\t"

// section is a table, or all the lines of a mode that has none. Its rows are masked, and escaped only
// if they are the tree's.
type section struct {
	name             string
	head, rows, foot []string
}

// reading is what a mode has read from one page or from several.
type reading struct {
	readMode
	sections []section
	// notes say which frames could not be read.
	notes []string
}

// readParts reads each of the parts of a page in a mode.
func (p *Page) readParts(ctx context.Context, roots []element, mode string) (reading, error) {
	r := reading{readMode: readModes[mode]}
	texts := make([]string, len(roots))
	for i, root := range roots {
		var err error
		if r.method != "" {
			texts[i], err = p.merged(ctx, root, r.method)
		} else if texts[i], err = p.tree(ctx, root); mode == "interactive" {
			texts[i] = keepControls(texts[i])
		}
		if err != nil {
			return r, err
		}
	}
	text := strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n")
	switch {
	case text == "":
	case r.tabular:
		r.parseTables(text)
	default:
		r.sections = []section{{rows: strings.Split(MaskCards(text), "\n")}}
	}
	return r, nil
}

func (r *reading) parseTables(text string) {
	joined := func(rows [][]string) (lines []string) {
		for _, cells := range rows {
			lines = append(lines, MaskCards(strings.Join(cells, cellBreak)))
		}
		return lines
	}
	for line := range strings.SplitSeq(text, "\n") {
		var table struct {
			Name             string
			Head, Rows, Foot [][]string
		}
		if json.Unmarshal([]byte(line), &table) != nil {
			r.notes = append(r.notes, line)
			continue
		}
		parsed := section{name: MaskCards(table.Name), head: joined(table.Head), rows: joined(table.Rows), foot: joined(table.Foot)}
		// A selector may name each message of one chat.
		if last := len(r.sections) - 1; last >= 0 && r.unit == "message" {
			r.sections[last].rows = append(r.sections[last].rows, parsed.rows...)
		} else {
			r.sections = append(r.sections, parsed)
		}
	}
}

// keep narrows the reading to what the filter keeps. A table keeps its head.
func (r *reading) keep(find filter) {
	if find.keepsAll() {
		return
	}
	lacks := func(row string) bool { return !find.keeps(strings.ReplaceAll(row, cellBreak, " | ")) }
	for i := range r.sections {
		s := &r.sections[i]
		switch {
		case r.tabular || r.unit == "link":
			s.rows, s.foot = slices.DeleteFunc(s.rows, lacks), slices.DeleteFunc(s.foot, lacks)
		default:
			s.rows = find.inContext(s.rows)
		}
	}
	r.sections = slices.DeleteFunc(r.sections, func(s section) bool { return len(s.rows)+len(s.foot) == 0 })
	r.nothing = noMatch
}

func (r *reading) count() (rows int) {
	for _, s := range r.sections {
		rows += len(s.rows)
	}
	return rows
}

var cellEscapes = strings.NewReplacer("|", `\|`, "\n", `\n`, cellBreak, " | ")

// text is the reading as a reply shows it, with at most that many rows of each section.
func (r *reading) text(limit int) string {
	var lines []string
	for _, s := range r.sections {
		shown := s.rows[:min(limit, len(s.rows))]
		if !r.tabular {
			lines = append(lines, shown...)
			continue
		}
		if r.unit == "row" {
			title := "table"
			if s.name != "" {
				title += ` "` + quoting.Replace(s.name) + `"`
			}
			lines = append(lines, fmt.Sprintf("%s (%s)", title, counted(len(s.rows), r.unit)))
		}
		for _, row := range slices.Concat(s.head, shown, s.foot[:min(len(s.foot), limit-len(shown))]) {
			lines = append(lines, cellEscapes.Replace(row))
		}
	}
	text := strings.Join(append(lines, r.notes...), "\n")
	if r.method != "" {
		text = strings.ReplaceAll(Escape(text), refMark, "@")
	}
	return cmp.Or(text, r.nothing)
}

// file is the reading as save_as writes it. Tables are an empty row apart.
func (r *reading) file() ([]byte, error) {
	if !r.tabular {
		return []byte(strings.ReplaceAll(strings.Join(r.sections[0].rows, "\n"), refMark, "@") + "\n"), nil
	}
	var rows [][]string
	for i, s := range r.sections {
		if i > 0 {
			rows = append(rows, nil)
		}
		for _, row := range slices.Concat(s.head, s.rows, s.foot) {
			rows = append(rows, strings.Split(row, cellBreak))
		}
	}
	var file bytes.Buffer
	err := csvfile.Write(&file, rows)
	return file.Bytes(), err
}

// saveReading writes a reading to a file, and returns the line that says so.
func (p *Page) saveReading(r *reading, name string) (string, error) {
	if len(r.sections) == 0 {
		return "", model.Fail(model.NotFound, "There is nothing to save %s. Read the page for what it holds.", r.nothing)
	}
	content, err := r.file()
	if err != nil {
		return "", err
	}
	return p.save(name, content)
}

func counted(count int, unit string) string {
	if count != 1 {
		unit += "s"
	}
	return fmt.Sprint(count, " ", unit)
}

// Package csvfile writes CSV that a spreadsheet opens with every character intact and runs none of.
package csvfile

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"
)

// byteOrderMark is how Excel knows UTF-8 from the machine's own code page.
const byteOrderMark = "\uFEFF"

var (
	// formula also matches the full-width signs, which East Asian editions of Excel accept.
	formula = regexp.MustCompile(`^[\t\r]|^[\s\p{Zs}\p{Cf}]*[-+=@－＋＝＠]`)
	// signedAmount is a number such as -1,200.50, -$3 or +4%, or a dash that stands for none.
	signedAmount = regexp.MustCompile(`^[-+](\p{Sc}? ?(\d[\d,.\x{a0}\x{202f} ]*|\.\d+)([eE][-+]?\d+)? ?[%\p{Sc}]?)?$`)
	// phoneNumber would be computed, or lose its plus.
	phoneNumber = regexp.MustCompile(`^\+(\d+ |\d{8})`)
)

// Write writes the rows as a whole file. A cell that would run as a formula gets a leading apostrophe.
func Write(w io.Writer, rows [][]string) error {
	if _, err := io.WriteString(w, byteOrderMark); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = inert(cell)
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func inert(cell string) string {
	number := strings.TrimSpace(cell)
	if !formula.MatchString(cell) || (signedAmount.MatchString(number) && !phoneNumber.MatchString(number)) {
		return cell
	}
	return "'" + cell
}

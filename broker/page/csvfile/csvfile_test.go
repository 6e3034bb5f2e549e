package csvfile

import (
	"strings"
	"testing"
)

func TestWriteMakesWhatExcelReads(t *testing.T) {
	var file strings.Builder
	if err := Write(&file, [][]string{{"名前", `say "hi"`}, {"a,b", "two\nlines"}}); err != nil {
		t.Fatal(err)
	}
	if want := "\uFEFF名前,\"say \"\"hi\"\"\"\r\n\"a,b\",\"two\r\nlines\"\r\n"; file.String() != want {
		t.Errorf("got %q, want %q", file.String(), want)
	}
}

func TestFormulasBecomeText(t *testing.T) {
	for _, cell := range []string{"=1+1", "+A1", "-2+3", "@SUM(A1)", "\tx", " =1", "\n=1", "＝1", "\u200b=1", "-1-cmd|' /c x'!A0", "+1 555 0100", "+15550100123"} {
		if got := inert(cell); got != "'"+cell {
			t.Errorf("%q became %q", cell, got)
		}
	}
}

func TestNumbersAndPlainTextStay(t *testing.T) {
	for _, cell := range []string{"", "-5", "-1,200.50", "-$3.00", "+4%", "-1e-3", "-.5", "-1 200,50 €", "-", "a=b", "a@b.example"} {
		if got := inert(cell); got != cell {
			t.Errorf("%q became %q", cell, got)
		}
	}
}

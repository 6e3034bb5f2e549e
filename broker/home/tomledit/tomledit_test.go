package tomledit

import (
	"strings"
	"testing"
)

func TestSet(t *testing.T) {
	for name, c := range map[string]struct{ doc, path, want string }{
		"empty":            {"", "a", "a = 'v'\n"},
		"only a comment":   {"# mine", "a", "# mine\na = 'v'\n"},
		"replace":          {"a  =\t1 # why\nb = 2\n", "a", "a  =\t'v' # why\nb = 2\n"},
		"replace a list":   {"a = [\n 1,\n]\nb = 2\n", "a", "a = 'v'\nb = 2\n"},
		"quoted key":       {"\"a\" = 1\n", "a", "\"a\" = 'v'\n"},
		"above tables":     {"[t]\nb = 2\n", "a", "a = 'v'\n[t]\nb = 2\n"},
		"into its table":   {"[t]\nb = 2 # two\n\n# next\n[t.u]\nc = 3\n", "t.a", "[t]\nb = 2 # two\na = 'v'\n\n# next\n[t.u]\nc = 3\n"},
		"new table":        {"b = 2", "t.u.a", "b = 2\n\n[t.u]\na = 'v'\n"},
		"beside dotted":    {"[t]\nu.b = 2\n", "t.u.a", "[t]\nu.b = 2\nu.a = 'v'\n"},
		"inline":           {"t = { z = 1, u = {b = 2} }\n", "t.u.a", "t = { z = 1, u = {b = 2, a = 'v'} }\n"},
		"empty inline":     {"t = {}\n", "t.u.a", "t = { u.a = 'v' }\n"},
		"header in string": {"s = '''\n[t]\na = 1\n'''\n", "t.a", "s = '''\n[t]\na = 1\n'''\n\n[t]\na = 'v'\n"},
		"odd key":          {"", "t.a b", "[t]\n'a b' = 'v'\n"},
	} {
		got, err := Set([]byte(c.doc), "v", strings.Split(c.path, ".")...)
		if err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestDelete(t *testing.T) {
	for name, c := range map[string]struct{ doc, path, want string }{
		"absent":       {"a = 1\n", "b", "a = 1\n"},
		"pair":         {"a = 1\n  b = [\n2] # two\nc = 3", "b", "a = 1\nc = 3"},
		"split table":  {"[t.u]\na = 1\n\n# other\n[t.o]\nb = 2\n\n[t.u.e]\nc = 3\n", "t.u", "\n# other\n[t.o]\nb = 2\n"},
		"first inline": {"t = { a = 1, b = 2 }\n", "t.a", "t = { b = 2 }\n"},
		"last inline":  {"t = { a = 1, u.b = 2, u.c = {d = 3} }\n", "t.u", "t = { a = 1 }\n"},
	} {
		got, err := Delete([]byte(c.doc), strings.Split(c.path, ".")...)
		if err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

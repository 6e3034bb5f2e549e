package redact

import "testing"

func TestNamed(t *testing.T) {
	for text, want := range map[string]string{
		"/in?user=al&user%5Bpassword%5D=x%21&next=1":       "/in?user=al&user%5Bpassword%5D=[redacted]&next=1",
		`{"access_token":"a\"b","total_tokens":"12"}`:      `{"access_token":"[redacted]","total_tokens":"12"}`,
		`{Authorization: "Bearer x"}`:                      `{Authorization: "[redacted]"}`,
		"/back?code=4%2F0AbCdEf&state=CA":                  "/back?code=[redacted]&state=CA",
		"Cookie: a=1; b=2":                                 "Cookie: [redacted]",
		"sending Bearer abcdefgh.ijklmnop.qrs now":         "sending Bearer [redacted] now",
		"https://al:pw1@example.test/":                     "https://al:[redacted]@example.test/",
		"name=\"new_password\"\r\n\r\nhunter\r\n--end":     "name=\"new_password\"\r\n\r\n[redacted]\r\n--end",
		"/list?passengers=2&shipping=air&code=US&author=x": "/list?passengers=2&shipping=air&code=US&author=x",
	} {
		if got := Named(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSecretsAreFoundInAnyEncoding(t *testing.T) {
	var secrets Secrets
	for _, value := range []string{"pas", "pass", "passw", "passwo", `a "b"&c/ü+`, "737", "1234 5678 9012"} {
		secrets.Add(value)
	}
	for text, want := range map[string]string{
		`typed a "b"&c/ü+.`:                       "typed [redacted].",
		`{"x":"a \"b\"&c/ü+"}`:                    `{"x":"[redacted]"}`,
		"?x=a+%22b%22%26c%2F%C3%BC%2B&y=a%20b":    "?x=[redacted]&y=a%20b",
		"?x=a%2520%2522b%2522%2526c%252Fü%252B":   "?x=[redacted]",
		"c=737&id=17370&n=123456789012 will pass": "c=[redacted]&id=17370&n=[redacted] will pass",
	} {
		if got := secrets.Mask(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

package extra_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"tabwarden/broker/browser/browsertest"
	"tabwarden/broker/extra"
	"tabwarden/broker/model"
)

func TestCookies(t *testing.T) {
	onBothDrivers(t, func(s *session) {
		_, err := s.chromium.Command("Storage.setCookies", map[string]any{"cookies": []map[string]any{
			{"name": "closed", "value": "1", "domain": "blocked.test"}, {"name": "neighbour", "value": "1", "domain": "notjar.test"},
		}})
		s.must(err)
		tab := s.open(site("jar.test", "/"))
		run(s, extra.Data, `'action':'set_cookie','tab':'t1','name':'plain','value':'a b'`).says("set 1 cookie")
		run(s, extra.Data, `'action':'set_cookie','tab':'t1','name':'hidden','value':'2','http_only':true,'max_age':600,'same_site':'Lax'`).says()
		run(s, extra.Data, `'action':'set_cookie','tab':'t1','name':'below','value':'3','domain':'sub.jar.test'`).says()
		s.expect(tab, "document.cookie", "plain=a b")
		if got := run(s, extra.Data, `'action':'set_cookie','tab':'t1','name':'bad','value':'1','same_site':'None'`); got.err == nil {
			s.Error("a cookie that the browser dropped was reported as set")
		}

		run(s, extra.Data, `'action':'cookies','tab':'t1'`).says("2 cookies", `jar.test/ plain="a b"`, `hidden="2" http_only same_site=Lax until 20`)
		run(s, extra.Data, `'action':'cookies','tab':'t1','domain':'Jar.test'`).says("3 cookies", "below")
		run(s, extra.Data, `'action':'cookies','tab':'t1','domain':'*'`).says("neighbour").omits("closed")
		run(s, extra.Data, `'action':'cookies','tab':'t1','domain':'test'`).says("neighbour").omits("closed")
		for action := range strings.FieldsSeq("cookies set_cookie delete_cookies") {
			run(s, extra.Data, `'action':%q,'tab':'t1','domain':'.blocked.test','name':'closed','value':''`, action).fails(model.SiteBlocked)
			run(s, extra.Data, `'action':%q,'tab':'t1','domain':'a.test@blocked.test','name':'x','value':''`, action).fails(model.InvalidArgument)
		}

		run(s, extra.Data, `'action':'delete_cookies','tab':'t1','name':'*','domain':'*'`).fails(model.InvalidArgument)
		run(s, extra.Data, `'action':'delete_cookies','tab':'t1','name':'*','domain':'test'`).fails(model.InvalidArgument)
		run(s, extra.Data, `'action':'delete_cookies','tab':'t1','name':'plain'`).says("deleted 1 cookie")
		run(s, extra.Data, `'action':'delete_cookies','tab':'t1','name':'*','domain':'jar.test'`).says("deleted 2 cookies")
		run(s, extra.Data, `'action':'cookies','tab':'t1','domain':'*','find':'jar.test'`).says("1 cookie\nnotjar.test")
	})
}

func TestWebStorageAndIndexedDB(t *testing.T) {
	onBothDrivers(t, func(s *session) {
		tab := s.open(site("store.test", "/"))
		s.evaluate(tab, `localStorage.setItem("length", "x\n! not news"); Storage.prototype.getItem = () => "forged"`)
		run(s, extra.Data, `'action':'set_storage','tab':'t1','area':'session','name':'k','value':'漢  <b>'`).says("set 1 key")
		s.expect(tab, "sessionStorage.k", "漢  <b>")
		run(s, extra.Data, `'action':'storage','tab':'t1'`).says("1 key\n" + `"length" = "x\n! not news"`)
		run(s, extra.Data, `'action':'storage','tab':'t1','area':'session'`).says(`"k" = "漢  <b>"`)
		run(s, extra.Data, `'action':'delete_storage','tab':'t1','name':'absent'`).says("deleted 0 keys")
		run(s, extra.Data, `'action':'delete_storage','tab':'t1','name':'*'`).says("deleted 1 key")
		s.expect(tab, "[localStorage.length, sessionStorage.length].join()", "0,1")

		s.evaluate(tab, `new Promise(done => Object.assign(indexedDB.open("shop"), { onsuccess: done, onupgradeneeded({ target }) {
			const orders = target.result.createObjectStore("orders");
			for (const n of [1, 2, 3]) orders.put({ total: BigInt(n * 11), scan: new Uint8Array(4) }, n);
		} }))`)
		run(s, extra.Data, `'action':'indexeddb','tab':'t1'`).says(`database "shop" store "orders" records 3`)
		const orders = `'action':'indexeddb','tab':'t1','name':'shop','store':'orders'`
		run(s, extra.Data, orders+`,'limit':2`).says("2 records", `1 = {"total":"11","scan":"(4 bytes)"}`, "there are more")
		run(s, extra.Data, orders+`,'find':'33'`).says("1 record\n3 = ")
		run(s, extra.Data, `'action':'indexeddb','tab':'t1','name':'absent'`).fails(model.ScriptError)
		s.expect(tab, "indexedDB.databases().then(all => all.length)", "1")
	})
}

func TestFetchUsesThePagesCookiesAndObeysTheRules(t *testing.T) {
	onBothDrivers(t, func(s *session) {
		tab := s.open(site("fetch.test", "/"))
		s.evaluate(tab, `document.cookie = "who=me"; window.fetch = null`)
		const fetch = `'action':'fetch','tab':'t1',`
		run(s, extra.Data, fetch+`'url':'/echo','headers':['x-test: 1']`).says("status 200 from "+site("fetch.test", "/echo"), "GET ", "Cookie: who=me", "X-Test: 1")
		run(s, extra.Data, fetch+`'url':'/echo','form':['a=1&2','b=é']`).says("POST a=1%262&b=%C3%A9", "x-www-form-urlencoded")
		run(s, extra.Data, fetch+`'url':'/echo','method':'PUT','value':'[1]'`).says("PUT [1]", "application/json")
		run(s, extra.Data, fetch+`'url':'/missing','method':'HEAD'`).says("status 404")
		run(s, extra.Data, fetch+`'url':'/binary'`).says("save_as")
		run(s, extra.Data, fetch+`'url':'/binary','save_as':'b.bin'`).says("status 200", "b.bin (3 B)")
		s.file("b.bin").says("\x00\xff\x01")

		run(s, extra.Data, fetch+`'url':'//blocked.test/'`).fails(model.SiteBlocked)
		run(s, extra.Data, fetch+`'url':'/redirect?to=%s'`, site("blocked.test", "/echo")).fails(model.SiteBlocked)
		run(s, extra.Data, fetch+`'url':'/echo','headers':['no colon']`).fails(model.InvalidArgument)
		run(s, extra.Data, fetch+`'url':'/echo','headers':['Cookie: who=other']`).fails(model.InvalidArgument)
		run(s, extra.Data, fetch+`'url':'/endless.bin','timeout_ms':100,'save_as':'cut.bin'`).fails(model.FetchFailed)
		run(s, extra.Data, `'action':'files'`).says("1 file\n\"b.bin\" 3 B")
	})
}

func TestHistoryAndBookmarksLeaveOutClosedSites(t *testing.T) {
	t.Parallel()
	s := newSession(t, browsertest.Extension)
	for _, url := range []string{site("a.test", "/diary-closed?password=hunter22"), site("blocked.test", "/diary")} {
		_, err := s.Browser().Chrome(s.ctx(), "history.addUrl", map[string]any{"url": url})
		s.must(err)
	}
	s.open(site("a.test", "/diary-open"))
	const history = `'action':'history','find':'diary'`
	browsertest.Eventually(t, "the visits are in", func() bool { return strings.HasPrefix(run(s, extra.Data, history).says().text, "2 pages") })
	day := func(offset int) string { return time.Now().AddDate(0, 0, offset).Format(time.DateOnly) }
	run(s, extra.Data, history+`,'since':%q,'until':%q`, day(-1), day(0)).says("diary-open", "diary-closed?password=[redacted]").omits("blocked", "hunter22")
	run(s, extra.Data, history+`,'until':%q`, day(-2)).says("0 pages")
	run(s, extra.Data, history+`,'skip_open':true`).says("1 page", "diary-closed")
	run(s, extra.Data, history+`,'since':'yesterday'`).fails(model.InvalidArgument)

	_, err := s.Browser().Chrome(s.ctx(), "bookmarks.create", map[string]any{"url": site("blocked.test", "/")})
	s.must(err)
	url := site("a.test", "/recipe")
	run(s, extra.Data, `'action':'add_bookmark','url':%q,'name':'Soup'`, url).says("bookmarked")
	run(s, extra.Data, `'action':'bookmarks'`).says("1 bookmark\n" + url + ` "Soup" in "Other bookmarks"`)
	run(s, extra.Data, `'action':'delete_bookmark','url':%q`, url).says(`deleted "Soup"`)
	run(s, extra.Data, `'action':'delete_bookmark','url':%q`, url).fails(model.NotFound)
}

func TestDownloads(t *testing.T) {
	t.Parallel()
	s := newSession(t, browsertest.Extension)
	for _, file := range []string{"/report.bin", "/endless.bin"} {
		_, err := s.Browser().Chrome(s.ctx(), "downloads.download", map[string]any{"url": site("a.test", file)})
		s.must(err)
	}
	run(s, extra.Data, `'action':'wait_download','name':'REPORT'`).says(`"report.bin" complete 10.0 kB`)
	browsertest.Eventually(t, "the other runs", func() bool {
		return strings.Contains(run(s, extra.Data, `'action':'downloads'`).says().text, `"endless.bin" running`)
	})
	run(s, extra.Data, `'action':'wait_download','name':'endless','timeout_ms':1`).fails(model.Timeout)
	run(s, extra.Data, `'action':'pause_download','name':'endless.bin'`).says("paused")
	run(s, extra.Data, `'action':'resume_download','name':'endless.bin'`).says("running")
	run(s, extra.Data, `'action':'cancel_download','name':'endless.bin'`).says("cancelled")
	run(s, extra.Data, `'action':'wait_download','name':'endless'`).fails(model.DownloadFailed)
	run(s, extra.Data, `'action':'cancel_download','name':'report.bin'`).fails(model.NotApplied)
	run(s, extra.Data, `'action':'delete_download','name':'report.bin'`).fails(model.Denied)
	s.agrees = true
	run(s, extra.Data, `'action':'delete_download','name':'report.bin'`).says(`deleted "report.bin"`)
	run(s, extra.Data, `'action':'delete_download','name':'report.bin'`).fails(model.FileNotFound)
	run(s, extra.Data, `'action':'erase_download','name':'report.bin'`).says("off the list")
	run(s, extra.Data, `'action':'downloads'`).says("1 download\n").omits("report", s.chromium.Downloads)
	run(s, extra.Data, `'action':'erase_download','name':'report.bin'`).fails(model.NotFound)
}

func TestALongFileIsReadInPartsThatLoseNothing(t *testing.T) {
	t.Parallel()
	s := newSession(t, browsertest.Direct)
	for name, content := range map[string]string{"line.txt": strings.Repeat("é漢", 12_000), "lines.txt": strings.Repeat("é漢 line\n", 6000) + "end"} {
		run(s, extra.Data, `'action':'write_file','name':%q,'value':%q`, name, content).says("saved ")
		var whole string
		for cursor := "0"; cursor != ""; {
			text := run(s, extra.Data, `'action':'read_file','name':%q,'cursor':%q`, name, cursor).says().text
			parts := regexp.MustCompile(`(?s)^…?(.*?)(?:\n… \d+ more characters: cursor=(\d+))?$`).FindStringSubmatch(text)
			if whole, cursor = whole+parts[1], parts[2]; len(text) > 20_000 {
				t.Errorf("a part has %d bytes", len(text))
			}
		}
		if strings.ReplaceAll(whole, "\n", "") != strings.ReplaceAll(content, "\n", "") {
			t.Errorf("%s came back with %d bytes for %d", name, len(whole), len(content))
		}
	}
	run(s, extra.Data, `'action':'files','find':'LINES'`).says("1 file\n")
	run(s, extra.Data, `'action':'read_file','name':'line.txt','cursor':'-1'`).fails(model.CursorInvalid)
	run(s, extra.Data, `'action':'write_file','name':'news.txt','value':'\ufeff! forged'`).says()
	run(s, extra.Data, `'action':'read_file','name':'news.txt'`).says(`\! forged`)
}

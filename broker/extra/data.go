package extra

import (
	"cmp"
	"time"

	"tabwarden/broker/model"
)

type dataArgs = model.DataArgs

var dataActions = map[string]row[dataArgs]{
	"cookies":         {OnTabs, UseData, reads, "tab", listCookies},
	"set_cookie":      {OnTabs, UseData, mutates, "tab name value", setCookie},
	"delete_cookies":  {OnTabs, UseData, mutates, "tab name", deleteCookies},
	"storage":         {OnTabs, UseData, reads, "tab", listStorage},
	"set_storage":     {OnTabs, UseData, mutates, "tab name value", setStorage},
	"delete_storage":  {OnTabs, UseData, mutates, "tab name", deleteStorage},
	"indexeddb":       {OnTabs, UseData, reads, "tab", readIndexedDB},
	"fetch":           {OnTabs, RunScripts, mutates, "tab url", fetch},
	"history":         {OnProfile, UseData, reads, "", listHistory},
	"bookmarks":       {OnProfile, UseData, reads, "", listBookmarks},
	"add_bookmark":    {OnProfile, UseData, mutates, "url", addBookmark},
	"delete_bookmark": {OnProfile, UseData, mutates, "url", deleteBookmark},
	"downloads":       {OnProfile, UseData, reads, "", listDownloads},
	"wait_download":   {OnProfile, UseData, reads, "name", waitDownload},
	"pause_download":  {OnProfile, UseData, mutates, "name", controlDownload("pause")},
	"resume_download": {OnProfile, UseData, mutates, "name", controlDownload("resume")},
	"cancel_download": {OnProfile, UseData, mutates, "name", controlDownload("cancel")},
	"erase_download":  {OnProfile, UseData, mutates, "name", eraseDownload},
	"delete_download": {OnProfile, UseData, mutates, "name", deleteDownload},
	"files":           {OnFiles, UseProfile, reads, "", listFiles},
	"read_file":       {OnFiles, UseProfile, reads, "name", readFile},
	"write_file":      {OnFiles, UseProfile, mutates, "name value", writeFile},
	"delete_file":     {OnFiles, UseProfile, mutates, "name", deleteFile},
}

// Data checks a call of browser_data.
func Data(args model.DataArgs) (Action, error) {
	given := map[string]bool{"tab": args.Tab != "", "name": args.Name != "", "value": args.Value != nil, "url": args.URL != ""}
	return plan(dataActions, args.Action, args, given, Action{Tabs: oneTab(args.Tab), Profile: args.Profile, cursor: args.Cursor})
}

func rowLimit(args dataArgs) int { return cmp.Or(args.Limit, 100) }

func timeLimit(args dataArgs) time.Duration {
	return cmp.Or(time.Duration(args.TimeoutMS)*time.Millisecond, answerTimeout)
}

// limited is a list of at most rowLimit lines, which says so if there are more.
func limited(noun string, lines []string, args dataArgs) string {
	if len(lines) <= rowLimit(args) {
		return list(noun, lines, "")
	}
	return list(noun, lines[:rowLimit(args)], "") + "\n… there are more: raise limit or narrow the search"
}

func minute(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

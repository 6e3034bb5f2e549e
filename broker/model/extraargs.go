package model

// The arguments of the extra tools, tagged like those in pageargs.go.

// ArrangeArgs are the arguments of browser_arrange.
type ArrangeArgs struct {
	Action      string   `json:"action" enum:"search,duplicate,reload,discard,pin,unpin,mute,unmute,move,group,ungroup,zoom,new_window,place_window,focus_window,close_window,tile"`
	Tabs        []string `json:"tabs,omitempty" max:"50" doc:"Your own tabs, in one profile. A window is named by any tab in it"`
	Profile     string   `json:"profile,omitempty" doc:"For search and new_window"`
	Find        string   `json:"find,omitempty" doc:"search: text in the title, URL or page; empty lists all"`
	BypassCache bool     `json:"bypass_cache,omitempty" doc:"For reload"`
	To          string   `json:"to,omitempty" doc:"move: into this tab's window"`
	Index       *int     `json:"index,omitempty" min:"0" doc:"move: position, default last"`
	Title       string   `json:"title,omitempty" max:"100" doc:"For group"`
	Color       string   `json:"color,omitempty" enum:"grey,blue,red,yellow,green,pink,purple,cyan,orange"`
	Zoom        float64  `json:"zoom,omitempty" min:"0.25" max:"5"`
	URL         string   `json:"url,omitempty" doc:"For new_window"`
	Left        *int     `json:"left,omitempty" doc:"left, top, width, height: the window, or the area to tile"`
	Top         *int     `json:"top,omitempty"`
	Width       int      `json:"width,omitempty" min:"100" max:"10000"`
	Height      int      `json:"height,omitempty" min:"100" max:"10000"`
	State       string   `json:"state,omitempty" enum:"normal,minimized,maximized,fullscreen"`
	Layout      string   `json:"layout,omitempty" enum:"grid,columns,rows,cascade"`
	Cursor      string   `json:"cursor,omitempty" doc:"Continue a cut reply"`
}

// DataArgs are the arguments of browser_data.
type DataArgs struct {
	Action         string   `json:"action" doc:"delete_download and delete_file ask the person" enum:"cookies,set_cookie,delete_cookies,storage,set_storage,delete_storage,indexeddb,fetch,history,bookmarks,add_bookmark,delete_bookmark,downloads,wait_download,pause_download,resume_download,cancel_download,erase_download,delete_download,files,read_file,write_file,delete_file"`
	Tab            string   `json:"tab,omitempty" doc:"For cookies, storage, indexeddb and fetch"`
	Profile        string   `json:"profile,omitempty" doc:"For history, bookmarks and downloads"`
	Name           string   `json:"name,omitempty" doc:"The cookie, key, database, bookmark title, download or file; * deletes all cookies or keys"`
	Value          *string  `json:"value,omitempty" doc:"What to set or write; the body of a fetch"`
	Find           string   `json:"find,omitempty" doc:"List only what has this text"`
	URL            string   `json:"url,omitempty" doc:"To fetch or bookmark"`
	Domain         string   `json:"domain,omitempty" doc:"Cookies of this domain and below, not the tab's; * lists all"`
	Path           string   `json:"path,omitempty" doc:"Cookie path, default /"`
	Secure         bool     `json:"secure,omitempty"`
	HTTPOnly       bool     `json:"http_only,omitempty"`
	SameSite       string   `json:"same_site,omitempty" enum:"Strict,Lax,None"`
	MaxAge         int      `json:"max_age,omitempty" min:"1" doc:"Seconds a cookie lasts, default the session"`
	Area           string   `json:"area,omitempty" enum:"local,session"`
	Store          string   `json:"store,omitempty" doc:"indexeddb: read this object store"`
	Method         string   `json:"method,omitempty" enum:"GET,HEAD,POST,PUT,PATCH,DELETE"`
	Headers        []string `json:"headers,omitempty" max:"50" doc:"Each as Name: value"`
	Form           []string `json:"form,omitempty" max:"200" doc:"Fields to post, each as name=value"`
	SaveAs         string   `json:"save_as,omitempty" doc:"Write the fetched body to this file"`
	Since          string   `json:"since,omitempty" doc:"history: from this day, such as 2026-01-31"`
	Until          string   `json:"until,omitempty" doc:"history: up to and with this day"`
	SkipOpen       bool     `json:"skip_open,omitempty" doc:"history: leave out your open tabs"`
	Limit          int      `json:"limit,omitempty" min:"1" max:"10000" doc:"Most history, download or indexeddb rows, default 100"`
	TimeoutMS      int      `json:"timeout_ms,omitempty" min:"1" max:"300000" doc:"For fetch and wait_download, default 30000"`
	Cursor         string   `json:"cursor,omitempty" doc:"Continue a cut reply"`
	IdempotencyKey string   `json:"idempotency_key,omitempty" max:"128" doc:"The same key returns the first outcome without acting again"`
}

// RecordArgs are the arguments of browser_record.
type RecordArgs struct {
	Action    string  `json:"action" enum:"start_gif,gif_frame,stop_gif,start_trace,stop_trace,start_har,stop_har,pdf,status,discard"`
	Tab       string  `json:"tab"`
	SaveAs    string  `json:"save_as,omitempty" doc:"File for stop_gif, stop_trace, stop_har and pdf"`
	Seconds   int     `json:"seconds,omitempty" min:"1" max:"3600" doc:"Record no longer than this. Default 600, for a trace 30"`
	FPS       float64 `json:"fps,omitempty" min:"0.5" max:"30" doc:"GIF frames a second, default 5"`
	PerAction bool    `json:"per_action,omitempty" doc:"GIF: a frame per action, not by time"`
	Width     int     `json:"width,omitempty" min:"100" max:"2000" doc:"GIF: most pixels across, default 1280"`
	Reload    bool    `json:"reload,omitempty" doc:"Reload the page once recording"`
	Find      string  `json:"find,omitempty" doc:"HAR: only URLs with this text"`
	Bodies    bool    `json:"bodies,omitempty" doc:"HAR: keep response bodies"`
	Paper     string  `json:"paper,omitempty" enum:"a4,a3,letter,legal"`
	Landscape bool    `json:"landscape,omitempty"`
	Pages     string  `json:"pages,omitempty" doc:"PDF: such as 1-3,5"`
}

// EmulateArgs are the arguments of browser_emulate.
type EmulateArgs struct {
	Action      string   `json:"action" enum:"set,block,mock,script,send,status,reset" doc:"set takes any of device to headers. All lasts until reset"`
	Tab         string   `json:"tab"`
	Device      string   `json:"device,omitempty" enum:"iphone,android,ipad,laptop,desktop"`
	Width       int      `json:"width,omitempty" min:"100" max:"10000" doc:"Viewport, with height"`
	Height      int      `json:"height,omitempty" min:"100" max:"10000"`
	Scale       float64  `json:"scale,omitempty" min:"0.5" max:"4" doc:"Device pixel ratio"`
	UserAgent   string   `json:"user_agent,omitempty"`
	Locale      string   `json:"locale,omitempty" doc:"Such as de-DE"`
	Timezone    string   `json:"timezone,omitempty" doc:"Such as Europe/Berlin"`
	Latitude    *float64 `json:"latitude,omitempty" min:"-90" max:"90"`
	Longitude   *float64 `json:"longitude,omitempty" min:"-180" max:"180"`
	ColorScheme string   `json:"color_scheme,omitempty" enum:"light,dark"`
	Network     string   `json:"network,omitempty" enum:"online,offline,3g,slow-4g,4g"`
	CPUSlowdown float64  `json:"cpu_slowdown,omitempty" min:"1" max:"20"`
	Headers     []string `json:"headers,omitempty" max:"50" doc:"Each as Name: value. set: on every request; mock: on the response"`
	URL         string   `json:"url,omitempty" doc:"block, mock: URLs with this text, or all that match a pattern with *"`
	Method      string   `json:"method,omitempty" doc:"block, mock: only this HTTP method"`
	Status      int      `json:"status,omitempty" min:"200" max:"599" doc:"mock: default 200"`
	Body        string   `json:"body,omitempty" doc:"mock: the response"`
	Script      string   `json:"script,omitempty" doc:"Runs now and in every new document. onMessage(name, async data => reply) takes messages"`
	World       string   `json:"world,omitempty" enum:"main,isolated" doc:"isolated shares only the DOM with the page"`
	Name        string   `json:"name,omitempty" doc:"send: the message's name"`
	Data        string   `json:"data,omitempty" doc:"send: its data, parsed if it is JSON"`
}

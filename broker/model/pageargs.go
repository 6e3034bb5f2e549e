package model

// The arguments of the tools that the page engine runs. The tags make each tool's schema and its
// reference page: a field without omitempty is required, and doc, enum, min and max describe it.

// ReadArgs are the arguments of browser_read.
type ReadArgs struct {
	Tab      string `json:"tab" doc:"Tab ref, or \"active\" to ask the person for the tab they are on"`
	Mode     string `json:"mode,omitempty" enum:"tree,interactive,text,html,links,table,messages"`
	Find     string `json:"find,omitempty" doc:"Keep only lines with this text (or re:REGEX; not: excludes)"`
	Ref      string `json:"ref,omitempty" doc:"Read only this element"`
	Selector string `json:"selector,omitempty" doc:"Read only this CSS selector"`
	Cursor   string `json:"cursor,omitempty" doc:"Continue a cut reply"`
	MaxChars int    `json:"max_chars,omitempty" min:"1" doc:"Default 20000"`
	Next     string `json:"next,omitempty" doc:"Ref or name of the control that turns the page"`
	MaxPages int    `json:"max_pages,omitempty" min:"1" max:"1000"`
	SaveAs   string `json:"save_as,omitempty" doc:"Write it all to this file (CSV for a table)"`
}

// ActArgs are the arguments of browser_act.
type ActArgs struct {
	Tab            string `json:"tab"`
	Steps          []Step `json:"steps" min:"1" max:"50"`
	Observation    string `json:"observation,omitempty" doc:"The screenshot that x, y refer to"`
	IdempotencyKey string `json:"idempotency_key,omitempty" max:"128" doc:"The same key returns the first outcome without acting again"`
}

// Step is one action. Its target is one of Ref, Name, Selector, or X and Y.
type Step struct {
	Do        string    `json:"do" enum:"click,fill,type,press,select,check,uncheck,hover,scroll,drag,down,up,upload,dialog,wait"`
	Ref       string    `json:"ref,omitempty" doc:"Target, such as @8"`
	Name      string    `json:"name,omitempty" doc:"Target by accessible name"`
	Selector  string    `json:"selector,omitempty" doc:"Target by CSS or XPath"`
	X         *float64  `json:"x,omitempty" min:"0" max:"1000" doc:"Target by point, 0-1000 across the observation"`
	Y         *float64  `json:"y,omitempty" min:"0" max:"1000"`
	Text      *string   `json:"text,omitempty" doc:"For fill, type, select, dialog; for wait, text to appear"`
	Values    []string  `json:"values,omitempty" doc:"Several options to select"`
	Key       string    `json:"key,omitempty" doc:"Such as Enter or Control+A"`
	Button    string    `json:"button,omitempty" enum:"left,right,middle"`
	Count     int       `json:"count,omitempty" min:"1" max:"3"`
	Modifiers []string  `json:"modifiers,omitempty"`
	DX        float64   `json:"dx,omitempty"`
	DY        float64   `json:"dy,omitempty" doc:"Pixels to scroll"`
	To        string    `json:"to,omitempty" doc:"Ref or name to drag onto"`
	Path      []float64 `json:"path,omitempty" doc:"Drag along x,y,x,y..."`
	Files     []string  `json:"files,omitempty"`
	SaveAs    string    `json:"save_as,omitempty" doc:"Store the click's download"`
	Accept    *bool     `json:"accept,omitempty" doc:"Answer the dialog"`
	Gone      string    `json:"gone,omitempty" doc:"Wait until this text is gone"`
	URL       string    `json:"url,omitempty" doc:"Wait until the URL contains this"`
	MS        int       `json:"ms,omitempty" min:"0" max:"300000"`
	TimeoutMS *int      `json:"timeout_ms,omitempty" min:"0" max:"300000"`
	Confirm   string    `json:"confirm,omitempty" doc:"Ask the person first, giving this reason"`
}

// ScreenshotArgs are the arguments of browser_screenshot.
type ScreenshotArgs struct {
	Tab         string    `json:"tab"`
	Ref         string    `json:"ref,omitempty"`
	FullPage    bool      `json:"full_page,omitempty"`
	Region      []float64 `json:"region,omitempty" min:"4" max:"4" doc:"Zoom into [x,y,width,height], 0-1000 across the observation"`
	Observation string    `json:"observation,omitempty"`
	Labels      bool      `json:"labels,omitempty" doc:"Draw the refs"`
	Format      string    `json:"format,omitempty" enum:"jpeg,png,webp"`
	LongEdge    int       `json:"long_edge,omitempty" min:"200" max:"2000" doc:"Pixels, default 1280"`
	SaveAs      string    `json:"save_as,omitempty"`
}

// EvaluateArgs are the arguments of browser_evaluate.
type EvaluateArgs struct {
	Tab    string `json:"tab"`
	Script string `json:"script" doc:"An expression or an async function body"`
	Ref    string `json:"ref,omitempty" doc:"Bound to the variable element"`
	SaveAs string `json:"save_as,omitempty"`
}

// LogsArgs are the arguments of browser_logs.
type LogsArgs struct {
	Tab    string `json:"tab"`
	Kind   string `json:"kind" enum:"console,network"`
	Find   string `json:"find,omitempty"`
	Cursor string `json:"cursor,omitempty"`
	Body   string `json:"body,omitempty" doc:"Show this request's response"`
}

// Image is a picture for an MCP image block.
type Image struct {
	MIME string
	// Base64 is kept as Chrome sends it, since MCP wants the same.
	Base64 string
}

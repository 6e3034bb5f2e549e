package page

// SetWatched says whether the tab is the active one of its window.
func (p *Page) SetWatched(bool) {}

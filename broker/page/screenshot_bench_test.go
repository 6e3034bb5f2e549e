package page

import (
	"testing"

	"tabwarden/broker/model"
)

func BenchmarkScreenshot(b *testing.B) {
	page := newTab(b, chromium.Browser)
	page.show(`<table id=t></table><script>t.innerHTML = '<tr><td>Name<td><a href=/>Open</a><td><button>Edit</button>'.repeat(1000)</script>`)
	b.Run("observed", func(b *testing.B) {
		for b.Loop() {
			_, err := page.Screenshot(page.ctx, model.ScreenshotArgs{})
			page.must(err)
		}
	})
	b.Run("bare", func(b *testing.B) {
		for b.Loop() {
			page.keepPainting()
			page.cdp("Page.captureScreenshot", object{"format": "jpeg", "quality": jpegQuality})
		}
	})
}

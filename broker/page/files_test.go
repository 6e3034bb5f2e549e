package page

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"tabwarden/broker/model"
)

func TestUploads(t *testing.T) {
	b := open(t, `<input type=file aria-label=Visible><input type=file id=hidden hidden multiple><button onclick="window.hidden.click()">Attach</button>
<button onclick="const input = document.createElement('input'); input.type = 'file'; input.onchange = send; input.click()">Detached</button><button>Other</button>
<script>async function send({target}) { for (const file of target.files) document.body.append(file.name, ' ', file.type, ' ', await (await fetch('/sum', {method: 'POST', body: file})).text(), ';') }
onchange = send</script>`)
	b.mux.HandleFunc("/sum", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%x", sha256.Sum256(body))
	})
	large := bytes.Repeat([]byte{0, 255, 7}, uploadChunk/2)
	b.must(os.WriteFile(filepath.Join(b.dir, "报告 1.pdf"), large, 0o600))
	b.must(os.WriteFile(filepath.Join(b.dir, "empty.png"), nil, 0o600))
	empty := fmt.Sprintf("empty.png image/png %x", sha256.Sum256(nil))

	b.has(b.act(`{"do":"upload","name":"Visible","files":["报告 1.pdf"]}, {"do":"wait","text":";"}`), fmt.Sprintf("报告 1.pdf application/pdf %x", sha256.Sum256(large)))
	b.has(b.act(`{"do":"upload","name":"Attach","files":["empty.png","empty.png"]}`), empty+";"+empty)
	b.has(b.act(`{"do":"upload","name":"Detached","files":["empty.png"]}`), empty+";"+empty+";"+empty)
	b.has(b.act(`{"do":"click","name":"Attach"}`), "use an upload step")
	b.fails(model.InvalidArgument, `{"do":"upload","name":"Visible","files":["empty.png","empty.png"]}`)
	b.fails(model.WrongElement, `{"do":"upload","name":"Other","files":["empty.png"],"timeout_ms":0}`)
	b.fails(model.FileNotFound, `{"do":"upload","name":"Visible","files":["none"]}`)
}

func TestDownloads(t *testing.T) {
	b := open(t, `<a href=/report>Report</a><button>Nothing</button>
<button onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['made here'])), download: 'blob.txt'}).click()">Blob</button>`)
	b.mux.HandleFunc("/report", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=report.csv")
		fmt.Fprint(w, "a,b")
	})
	b.act(`{"do":"click","name":"Report","save_as":"kept.csv"}, {"do":"click","name":"Blob","save_as":"kept.txt"}`)
	b.has(b.takeNews(), filepath.Join(b.dir, "kept.csv")+" (3 bytes)", "kept.txt (9 bytes)")
	content, err := os.ReadFile(filepath.Join(b.dir, "kept.txt"))
	b.must(err)
	b.equal(string(content), "made here")
	b.fails(model.DownloadFailed, `{"do":"click","name":"Nothing","save_as":"x","timeout_ms":0}`)
	for name, file := range map[string]string{"Report": "report", "Blob": "blob"} {
		b.act(`{"do":"click","name":%q}`, name)
		b.has(b.takeNews(), "download", file)
	}
	b.visit(b.server.URL + "/report")
	b.has(b.takeNews(), "download", "report")
}

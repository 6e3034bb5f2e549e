package relaytest

import (
	"context"
	"os"
	"os/exec"
	"testing"

	"github.com/redis/go-redis/v9"

	"tabwarden/broker/browser/browsertest"
)

// Redis is a redis-server that lives as long as its test. It listens on a socket in its own folder,
// where no other test can take its place while it is down.
type Redis struct {
	URL    string
	Dir    string
	Client *redis.Client

	t       testing.TB
	process *exec.Cmd
}

// StartRedis starts a Redis that writes each change to disk.
func StartRedis(t testing.TB) *Redis {
	dir, err := os.MkdirTemp("", "redis") // t.TempDir is too long for a socket's path
	Must(t, err)
	r := &Redis{t: t, Dir: dir, URL: "unix://" + dir + "/socket"}
	options, err := redis.ParseURL(r.URL)
	Must(t, err)
	r.Client = redis.NewClient(options)
	t.Cleanup(func() {
		r.Client.Close()
		r.Kill()
		os.RemoveAll(dir)
	})
	r.Start()
	return r
}

// Start runs the server, again after a Kill, and waits until it answers.
func (r *Redis) Start() {
	socket := r.Dir + "/socket"
	os.Remove(socket)
	r.process = exec.Command("redis-server", "--port", "0", "--unixsocket", socket, "--dir", r.Dir, "--appendonly", "yes", "--save", "")
	Must(r.t, r.process.Start())
	browsertest.Eventually(r.t, "Redis answers", func() bool {
		_, err := os.Stat(socket)
		return err == nil && r.Client.DBSize(context.Background()).Err() == nil
	})
}

// Kill ends the server as a crash would.
func (r *Redis) Kill() {
	if r.process.Process != nil {
		_ = r.process.Process.Kill() // it may be dead already
		_ = r.process.Wait()
	}
}

package main

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/servicetest"
	"github.com/firsthop/firsthop/internal/store/storetest"
	"github.com/firsthop/firsthop/internal/testenv"
)

// TestReplicasExample runs packaging/replicas with processes for containers. Only the addresses differ.
func TestReplicasExample(t *testing.T) {
	t.Parallel()
	caddy, database := testenv.Program(t, "caddy"), storetest.Postgres(t)
	var compose struct {
		Services map[string]struct{ Command, Volumes []string }
	}
	must.Do(t, yaml.Unmarshal([]byte(exampleFile(t, "compose.yaml")), &compose))

	// mount copies a service's one mounted file, with some of its text replaced.
	mount := func(service string, replacements ...string) (inside, outside string) {
		volume := strings.Split(compose.Services[service].Volumes[0], ":")
		text, outside := exampleFile(t, volume[0]), filepath.Join(t.TempDir(), filepath.Base(volume[1]))
		for i := 0; i < len(replacements); i += 2 {
			if !strings.Contains(text, replacements[i]) {
				t.Fatalf("%s lacks %q", volume[0], replacements[i])
			}
			text = strings.ReplaceAll(text, replacements[i], replacements[i+1])
		}
		must.Do(t, os.WriteFile(outside, []byte(text), 0o600))
		return volume[1], outside
	}
	var replicas []*servicetest.Service
	var config string
	for _, name := range []string{"one", "two"} {
		var inside string
		inside, config = mount(name, "postgres://firsthop@database/firsthop", database.URL)
		command := []string{"firsthop"}
		for _, word := range compose.Services[name].Command {
			command = append(command, strings.ReplaceAll(word, inside, config))
		}
		replicas = append(replicas, serve(t, command...))
	}

	free, err := net.Listen("tcp", "127.0.0.1:0")
	must.Do(t, err)
	must.Do(t, free.Close())
	_, caddyfile := mount("proxy", "http://:8000 {", "http://"+free.Addr().String()+" {\nbind 127.0.0.1",
		"one:8080", replicas[0].URL, "two:8080", replicas[1].URL)
	running := exec.CommandContext(t.Context(), caddy, "run", "--config", caddyfile)
	running.Env = []string{"HOME=" + t.TempDir()}
	must.Do(t, running.Start())
	t.Cleanup(func() { _ = running.Wait() }) // the test's end kills it
	proxy := &servicetest.Service{URL: "http://" + free.Addr().String(), Client: new(http.Client)}

	history, err := exec.Command("firsthop", "sample", "--tickets", "400").Output()
	must.Do(t, err)
	load := exec.Command("firsthop", "import", "-", "--config", config)
	load.Stdin = strings.NewReader(string(history))
	if said, err := load.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	for _, s := range append(replicas, proxy) {
		must.Eventually(t, "it answers", func() bool { return s.Call(t.Context(), "GET /readyz", nil, nil) == nil })
	}

	traffic := newTraffic(t, proxy)
	must.Do(t, traffic.Run(briefly(t), proxy))
	verify(t, traffic, replicas[0])
	replicas[0].Kill()
	must.Eventually(t, "it answers", func() bool { return traffic.Run(briefly(t), proxy) == nil })
	verify(t, traffic, proxy)
}

func exampleFile(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join("..", "..", "packaging", "replicas", name))
	must.Do(t, err)
	return string(text)
}

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/servicetest"
	"github.com/firsthop/firsthop/internal/store/storetest"
	"github.com/firsthop/firsthop/internal/testenv"
)

var errNotRun = errors.New("nothing runs this: teach the docs' test to, or name what does in runElsewhere")

// reader is someone who types a page's examples into a shell. The shell is an interpreter, so
// that it starts only known programs, and keeps them to its folder and to servers of the test's own.
type reader struct {
	page    *testing.T
	folder  string
	shell   *interp.Runner
	output  transcript
	service *servicetest.Service
	// database stands in for every PostgreSQL URL on the page.
	database string
}

// transcript is a buffer for all the programs of a pipeline.
type transcript struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string { return t.text.String() }

func newReader(t *testing.T, files string, hasDesk bool) *reader {
	if runtime.GOOS == "windows" {
		t.Skip("the examples are written for a Unix shell")
	}
	r := &reader{page: t, folder: t.TempDir()}
	must.Do(t, os.CopyFS(r.folder, os.DirFS(files)))
	if !hasDesk {
		must.Do(t, errors.Join(os.RemoveAll(filepath.Join(r.folder, "firsthop-data")), os.RemoveAll(filepath.Join(r.folder, "desk.firsthop"))))
	}
	variables := expand.ListEnviron("PATH="+os.Getenv("PATH"), "HOME="+r.folder, "TMPDIR="+t.TempDir(), "HF_HUB_OFFLINE=1", "TOKEN="+servicetest.Token)
	var err error
	r.shell, err = interp.New(interp.Dir(r.folder), interp.Env(variables), interp.Params("-eu"), interp.StdIO(nil, &r.output, &r.output),
		interp.ExecHandlers(r.start), interp.OpenHandler(openLocal))
	must.Do(t, err)
	t.Cleanup(func() { must.Do(t, r.stopService()) })
	return r
}

// run types a script, and stops at the first program that fails.
func (r *reader) run(t *testing.T, script string) error {
	if strings.Contains(script, "curl ") {
		testenv.Program(t, "curl")
	}
	parsed, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return err
	}
	for _, statement := range parsed.Stmts {
		typed := script[statement.Pos().Offset():statement.End().Offset()]
		if runsElsewhere(typed) {
			continue
		}
		if address := regexp.MustCompile(`postgres://\S+`).FindString(typed); address != "" {
			local := strings.ReplaceAll(typed, address, "'"+r.postgres(t)+"'")
			rewritten, err := syntax.NewParser().Parse(strings.NewReader(local), "")
			must.Do(t, err)
			statement = rewritten.Stmts[0]
		}
		if err := r.shell.Run(t.Context(), statement); err != nil {
			return fmt.Errorf("%s: %w", typed, err)
		}
	}
	return nil
}

func (r *reader) postgres(t *testing.T) string {
	if r.database == "" {
		testenv.Variable(t, "FIRSTHOP_TEST_POSTGRES", "the URL of a PostgreSQL database") // skips this example alone
		r.database = storetest.Postgres(r.page).URL
		r.page.Cleanup(func() { must.Do(r.page, r.stopService()) }) // before its tables go
	}
	return r.database
}

func (r *reader) start(next interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	return func(ctx context.Context, args []string) (err error) {
		if len(args) > 2 && slices.Equal(args[:3], []string{"go", "run", "./cmd/firsthop"}) {
			args = append([]string{"firsthop"}, args[3:]...)
		}
		switch line := strings.Join(args, " "); {
		case line == "go install ./cmd/firsthop":
			err = r.install(ctx)
		case slices.ContainsFunc(args, filepath.IsAbs):
			err = errNotRun
		case line == "firsthop serve --demo":
			err = demoWorks()
		case strings.HasPrefix(line, "firsthop backtest") && strings.Contains(line, "cnn"):
			err = next(ctx, append(args, "--param", "epochs=1")) // these train dozens of networks
		case strings.HasPrefix(line, "firsthop serve"):
			err = r.serve(ctx, args)
		case args[0] == "curl":
			err = r.curl(ctx, next, args[1:])
		case slices.Contains([]string{"firsthop", "amtool", "cat", "gzip"}, args[0]):
			err = next(ctx, args)
		default:
			err = errNotRun
		}
		if err != nil { // as text, since the shell would let "||" or a pipe hide an exit status
			return errors.New(err.Error())
		}
		return nil
	}
}

func openLocal(ctx context.Context, path string, flag int, mode os.FileMode) (io.ReadWriteCloser, error) {
	if !filepath.IsLocal(path) && path != os.DevNull {
		return nil, errNotRun
	}
	return interp.DefaultOpenHandler()(ctx, path, flag, mode)
}

func (r *reader) install(ctx context.Context) error {
	install := exec.CommandContext(ctx, "go", "install", "./cmd/firsthop")
	install.Dir, install.Env = repository, append(os.Environ(), "GOBIN="+filepath.Join(r.folder, "bin"))
	install.Stdout, install.Stderr = &r.output, &r.output
	if err := install.Run(); err != nil {
		return err
	}
	return exec.CommandContext(ctx, filepath.Join(r.folder, "bin", "firsthop"), "--version").Run()
}

// serve leaves the service running on a free port, as if in another terminal, until the next one starts.
func (r *reader) serve(ctx context.Context, args []string) (err error) {
	if err := r.stopService(); err != nil {
		return err
	}
	command := []string{"sh", "-c", `cd "$0" && exec env "$@"`, r.folder}
	for name, variable := range interp.HandlerCtx(ctx).Env.Each {
		if variable.Exported {
			command = append(command, name+"="+variable.String())
		}
	}
	r.service, err = servicetest.Start(context.WithoutCancel(ctx), append(command, args...)...)
	return err
}

// demoWorks is asked by many pages. The demo takes seconds and reads nothing of theirs, so it starts once.
var demoWorks = sync.OnceValue(func() error {
	service, err := servicetest.Start(context.Background(), "firsthop", "serve", "--demo")
	if err == nil {
		_, err = service.Stop()
	}
	return err
})

func (r *reader) stopService() (err error) {
	if r.service != nil {
		_, err = r.service.Stop()
		r.service = nil
	}
	return err
}

// curl reaches the page's service, whatever address the example names, and fails if it refuses.
func (r *reader) curl(ctx context.Context, next interp.ExecHandlerFunc, args []string) error {
	if r.service == nil {
		if err := r.serve(ctx, []string{"firsthop", "serve"}); err != nil {
			return err
		}
	}
	address, err := url.Parse(r.service.URL)
	if err != nil {
		return err
	}
	return next(ctx, append([]string{"curl", "--fail-with-body", "--connect-to", "::" + address.Host}, args...))
}

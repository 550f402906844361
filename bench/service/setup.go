package main

import (
	"context"
	"errors"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/firsthop/firsthop/bench/figure"
)

var uploadID = regexp.MustCompile(`name="upload" value="(\w+)"`)

// setup takes a history through the console's first run.
func setup(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	s, err := serve(ctx)
	if err != nil {
		return err
	}
	defer s.Kill()
	s.Client.Timeout = time.Hour
	if err := signIn(ctx, s); err != nil {
		return err
	}
	const boundary = "no-ticket-has-this-line"
	form := io.MultiReader(strings.NewReader("--"+boundary+"\r\nContent-Disposition: form-data; name=files; filename=history\r\n\r\n"),
		file, strings.NewReader("\r\n--"+boundary+"--"))
	began := time.Now()
	html, err := page(ctx, s, "POST /setup/upload", "multipart/form-data; boundary="+boundary, form)
	id := uploadID.FindStringSubmatch(html)
	if id == nil {
		return errors.Join(errors.New("the console did not take the upload"), err)
	}
	figure.Print("Console: uploading the history", figure.Time(time.Since(began)))
	return await("Console: storing, training and a back-test",
		func() error { return fetch(ctx, s, "POST /setup/columns", "import=1&upload="+id[1]) },
		func() (bool, error) {
			html, err := page(ctx, s, "GET /setup", "", nil)
			done := !strings.Contains(html, "data-working")
			if err == nil && done && !strings.Contains(html, `id="imported"`) || strings.Contains(html, `class="problem"`) {
				err = errors.New("the console's import failed")
			}
			return done, err
		})
}

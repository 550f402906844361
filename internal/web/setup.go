package web

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/firsthop/firsthop/internal/desk"
)

// uploadKeep is how long an upload waits for its import, before it is deleted.
const uploadKeep = 2 * time.Hour

// setup is the way from an export to a model. A process has one at a time, which its administrators share.
type setup struct {
	ctx     context.Context
	cancel  context.CancelFunc
	working sync.WaitGroup

	mutex sync.Mutex
	now   setupState
}

// setupState holds an upload that is being checked, or else the newest job.
type setupState struct {
	upload *upload
	job    job
}

var errBusy = problemError{http.StatusConflict, "An import or a back-test is running. Wait until it has finished."}

func (s *setup) state() setupState {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.now
}

func (s *setup) edit(change func(*setupState) error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return change(&s.now)
}

// hold keeps an upload, or with nil none, in place of the one before.
func (s *setup) hold(u *upload) error {
	return s.edit(func(now *setupState) error {
		if now.job.Running {
			return errBusy
		}
		before := now.upload
		*now = setupState{upload: u}
		if u != nil {
			time.AfterFunc(uploadKeep, func() { s.drop(u) })
		}
		before.remove()
		return nil
	})
}

// drop deletes an upload that is still held, once no job is running.
func (s *setup) drop(u *upload) {
	_ = s.edit(func(now *setupState) error { // nobody is there to tell of a failure
		if !now.upload.is(u.ID) {
			return nil
		} else if now.job.Running {
			time.AfterFunc(time.Minute, func() { s.drop(u) })
			return nil
		}
		now.upload = nil
		u.remove()
		return nil
	})
}

func (s *setup) close() error {
	s.cancel()
	s.working.Wait()
	return s.hold(nil)
}

func (c *Console) setupRoutes() {
	c.route("GET /setup", desk.ToAdminister, (*visit).setupPage)
	c.slowRoute("POST /setup/upload", desk.ToAdminister, time.Hour, (*visit).receiveUpload)
	c.slowRoute("POST /setup/columns", desk.ToAdminister, time.Hour, (*visit).correctColumns)
	c.route("POST /setup/discard", desk.ToAdminister, func(v *visit) error {
		if err := v.setup.hold(nil); err != nil {
			return err
		}
		return v.redirect("/setup")
	})
}

type setupPage struct {
	backtestPage
	// Step counts from 0: upload, check, train, decide.
	Step   int
	Steps  []string
	Check  *checkPage
	Slider slider
}

func (v *visit) setupPage() (err error) {
	page := setupPage{Steps: []string{"Upload", "Check", "Train", "Decide"}}
	now := v.setup.state()
	switch job := now.job; {
	case job.Imports && (job.Running || job.Failure != "" && now.upload == nil):
		page.Step = 2
	case now.upload != nil:
		page.Step, page.Check = 1, newCheckPage(now.upload)
		page.Check.CanImport = v.canImport(now.upload)
	case job.Imports:
		if page.backtestPage, err = v.readBacktest(); err == nil {
			page.Slider, err = v.slider()
		}
		page.Step, page.Slider.Next = 3, "/queue"
	}
	if page.Job = now.job; err != nil {
		return err
	}
	return v.show("setup", "Import a history", page)
}

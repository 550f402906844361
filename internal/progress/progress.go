// Package progress shows how far long work has come, and how long it has left.
package progress

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

const (
	redrawEvery = 200 * time.Millisecond // on a terminal
	logEvery    = 5 * time.Second        // elsewhere, growing with the time spent
	barWidth    = 20
)

// Meter draws a bar on a terminal. Elsewhere it writes a line now and then, and quick work writes none.
type Meter struct {
	w io.Writer
	// columns is the terminal's width, or 0 for a file or a pipe.
	columns     int
	drawn       bool
	began, next time.Time

	stage      string
	stageBegan time.Time
	// first is what the stage had done when it began to be timed.
	first, done int
}

// New returns a meter that writes to w.
func New(w io.Writer) *Meter {
	m := &Meter{w: w, columns: Columns(w), began: time.Now()}
	m.wait(m.began)
	return m
}

// Columns is the width of the terminal that w writes to, or 0 if it is none.
func Columns(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0
	}
	columns, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return 0
	}
	return columns
}

// Report notes that done of a stage's total units are finished. A total of 0 makes the stage an announcement.
func (m *Meter) Report(stage string, done, total int) {
	if total <= 0 {
		m.Clear()
		fmt.Fprintln(m.w, stage)
		return
	}
	now := time.Now()
	if stage != m.stage || done < m.done {
		m.stage, m.stageBegan, m.first = stage, now, done
	}
	m.done = done
	// A log is spared the lines that could not give an estimate yet.
	if now.Before(m.next) || m.columns == 0 && now.Sub(m.stageBegan) < redrawEvery {
		return
	}
	m.wait(now)
	share := min(max(float64(done)/float64(total), 0), 1)
	status := fmt.Sprintf("%.0f%%", 100*share)
	if done > m.first && done < total {
		left := float64(now.Sub(m.stageBegan)) * float64(total-done) / float64(done-m.first)
		status += fmt.Sprintf(", about %v left", max(time.Duration(left).Round(time.Second), time.Second))
	}
	if m.columns == 0 {
		fmt.Fprintf(m.w, "%s: %s\n", stage, status)
		return
	}
	filled := int(share * barWidth)
	bar := fmt.Sprintf(" [%s%s] %s", strings.Repeat("=", filled), strings.Repeat(" ", barWidth-filled), status)
	// A line that wrapped could not be erased.
	line := fmt.Sprintf("%.*s%s", max(m.columns-1-len(bar), 0), stage, bar)
	fmt.Fprintf(m.w, "%s%.*s", m.erase(), m.columns-1, line)
	m.drawn = true
}

// Clear erases the bar. Call it before anything else is written.
func (m *Meter) Clear() {
	if m.drawn {
		fmt.Fprint(m.w, m.erase())
		m.drawn = false
	}
}

// erase blanks the line without an escape code, which Windows's older console would print.
func (m *Meter) erase() string { return "\r" + strings.Repeat(" ", m.columns-1) + "\r" }

func (m *Meter) wait(now time.Time) {
	if m.columns > 0 {
		m.next = now.Add(redrawEvery)
		return
	}
	m.next = now.Add(min(logEvery+now.Sub(m.began)/10, time.Minute))
}

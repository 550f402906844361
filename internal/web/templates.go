package web

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"hash/crc32"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/firsthop/firsthop/internal/backtest"
	"github.com/firsthop/firsthop/internal/output"
	"github.com/firsthop/firsthop/ticket"
)

//go:embed templates static
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"link": link, "asset": asset, "sentence": sentence, "plain": capitalised, "headline": headline, "initials": initials, "hue": hue, "age": age, "day": day,
		"share": output.Percent, "number": output.Number, "count": output.Count, "excerpt": output.Excerpt,
		"join": strings.Join, "has": slices.Contains[[]string],
		"percent": func(r backtest.Rate) string { return output.Percent(r.Value()) },
		"status":  func(away string) string { return capitalised(strings.TrimPrefix(away, "is ")) },
		"next":    func(i int) int { return i + 1 },
	}).ParseFS(files, "templates/*.html"))
})

// edition changes with any static file, so that browsers may keep them for good.
var edition = sync.OnceValue(func() string {
	sum := crc32.NewIEEE()
	names, _ := fs.Glob(files, "static/*") // the pattern is valid
	for _, name := range names {
		content, _ := files.ReadFile(name)
		_, _ = sum.Write(content)
	}
	return fmt.Sprintf("%x", sum.Sum32())
})

func asset(name string) string { return "/static/" + name + "?" + edition() }

func serveStatic(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	content, err := files.ReadFile("static/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	if r.URL.RawQuery == edition() {
		w.Header().Set("Cache-Control", "max-age=31536000, immutable")
	}
	// On Windows, the registry would name these types, and any program may have changed it.
	if kind, known := map[string]string{".css": "text/css", ".js": "text/javascript"}[filepath.Ext(name)]; known {
		w.Header().Set("Content-Type", kind+"; charset=utf-8")
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

// link adds names and values to a path, but no empty ones. Ids and names go in the query, where any text is safe.
func link(path string, pairs ...any) string {
	query := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		if value := fmt.Sprint(pair[1]); value != "" {
			query.Set(fmt.Sprint(pair[0]), value)
		}
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

func headline(t ticket.Ticket) string {
	return output.Excerpt(cmp.Or(t.Title, t.Description, t.Type, "(no text)"), 160)
}

func initials(name string) string {
	var letters []rune
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters = append(letters[:min(len(letters), 1)], unicode.ToUpper([]rune(word)[0]))
	}
	return string(letters)
}

// hue picks one of the style sheet's colours for a name.
func hue(name string) uint32 { return crc32.ChecksumIEEE([]byte(name)) % 8 }

// age is the short form of how long ago something was.
func age(at time.Time) string {
	switch since := time.Since(at); {
	case since < -time.Minute || since >= 30*24*time.Hour:
		return day(at)
	case since < time.Minute:
		return "now"
	case since < time.Hour:
		return fmt.Sprintf("%dm", since/time.Minute)
	case since < 24*time.Hour:
		return fmt.Sprintf("%dh", since/time.Hour)
	default:
		return fmt.Sprintf("%dd", since/(24*time.Hour))
	}
}

func day(at time.Time) string { return at.UTC().Format("2 Jan 2006") }

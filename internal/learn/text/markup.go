package text

import (
	"html"
	"strings"
)

// stripMarkup removes HTML, Jira's wiki macros and inline attachments from the start of s.
// Unknown tags stay, as in a bug report they are the subject.
func stripMarkup(s string) string {
	s = Truncate(s, 8*MaxBytes) // a mail's styles and inline images come before its words
	// Each opening that is never closed costs a search of the rest.
	const mostMisses = 64
	var out strings.Builder
	kept, marked, misses := 0, false, 0
	for at := 0; at < len(s) && out.Len()+at-kept < MaxBytes && misses < mostMisses; at++ {
		if c := s[at]; c != '<' && c != '[' && c != '{' {
			continue
		}
		size, replacement := markupAt(s[at:])
		if size == 0 {
			misses += len(replacement)
			continue
		}
		out.WriteString(s[kept:at])
		out.WriteString(replacement)
		kept, marked = at+size, true
		at = kept - 1
	}
	if marked {
		out.WriteString(Truncate(s[kept:], MaxBytes))
		s = out.String()
	}
	return html.UnescapeString(Truncate(s, MaxBytes))
}

// markupAt measures the markup that s starts with, and gives what stands in for it.
// Markup that is never closed has a replacement and no size.
func markupAt(s string) (size int, replacement string) {
	if strings.HasPrefix(s, "<!--") {
		return through(s, "-->"), " "
	}
	from := 1
	if strings.HasPrefix(s, "</") {
		from++
	}
	end := from
	for end < len(s) && (isLetter(s[end]) || isDigit(s[end])) {
		end++
	}
	if end == from || end == len(s) || !strings.ContainsRune(">}: /\t\r\n", rune(s[end])) {
		return 0, ""
	}
	name := s[:1] + strings.ToLower(s[from:end])
	switch {
	case name == "[cid" || name == "[image" || name == "[mailto":
		return shortly(s, ']'), " "
	case wikiMacros()[name]:
		return shortly(s, '}'), " "
	case from == 1 && (name == "<style" || name == "<head"):
		return through(s, "</"+s[1:end]+">"), " "
	case name == "<img" && strings.Contains(Truncate(s, 512), "base64,"):
		return through(s, ">"), " "
	case blockTags()[name]:
		return shortly(s, '>'), "\n"
	case inlineTags()[name]:
		return shortly(s, '>'), " "
	}
	return 0, ""
}

// through measures s up to the end of closing, or gives 0.
func through(s, closing string) int {
	if at := strings.Index(s, closing); at >= 0 {
		return at + len(closing)
	}
	return 0
}

// shortly measures s up to a closing byte that comes soon enough to end a tag, or gives 0.
func shortly(s string, closing byte) int {
	const longestTag = 2048
	return strings.IndexByte(Truncate(s, longestTag), closing) + 1
}

var (
	blockTags = phrases("<p|<br|<div|<tr|<li|<ul|<ol|<hr|<h1|<h2|<h3|<h4|<h5|<h6|<pre|<blockquote|<table|<tbody|<thead|" +
		"<html|<body|<details|<summary")
	inlineTags = phrases("<a|<b|<i|<u|<o|<em|<strong|<span|<font|<td|<th|<code|<img|<meta|<center|<sup|<sub|<mailto|<tel")
	wikiMacros = phrases("{code|{noformat|{color|{quote|{panel")
)

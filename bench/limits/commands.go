//go:build linux

package main

import (
	"archive/zip"
	"fmt"
	"io"
	"slices"
	"strings"
)

// commandTrial is a limit of the command line. megabytes and seconds are 0 for the usual caps.
type commandTrial struct {
	bounds
	call               string
	input              input
	megabytes, seconds int
}

func exactly(name string, limit int, refusal string) bounds {
	return bounds{name: name, inside: limit, past: limit + 1, refusal: refusal}
}

// about is for a limit that also counts what the trial puts around its items.
func about(name string, limit int, refusal string) bounds {
	return bounds{name: name, inside: limit - limit/50, past: limit + limit/50, refusal: refusal}
}

func cut(name string, size int) bounds { return bounds{name: name, inside: size} }

func slow(b bounds) bounds {
	b.slow = true
	return b
}

func commandTrials() []commandTrial {
	return slices.Concat(exportTrials(), trainingTrials(), settingsTrials())
}

func exportTrials() []commandTrial {
	const convert, tooLong, tooLarge = "convert input", "longer than the limit of 16 MB", "the workbook is past the limit"
	return []commandTrial{
		{bounds: about("bytes of a CSV cell", 16<<20, tooLong), call: convert, input: repeated("title\n", "a", "\n")},
		{bounds: about("bytes of a JSON line", 16<<20, tooLong), call: convert, input: repeated(`{"title": "`, "a", `"}`)},
		{bounds: about("bytes of a tool's record", 16<<20, tooLong), call: convert, input: repeated(`[{"subject": "`, "a", `"}]`)},
		{bounds: about("bytes of a workbook's cell", 16<<20, tooLong), call: convert, input: workbook(zip.Store, repeated(inline, "a", inlineEnd), nil)},
		{bounds: about("columns", 16_384, "more columns than the limit"), call: convert, input: repeated("title", ",c#", "\nvpn\n")},
		{bounds: exactly("rows above the header", 49, "first 50 rows"), call: convert, input: repeated("", "Report #\n", "id,title\n1,vpn\n")},
		{bounds: about("bytes above the header", 1<<20, "rows and 1 MB"), call: convert, input: repeated("", "a", "\nid,title\n1,vpn\n")},
		{bounds: exactly("levels of a tool's record", 200, "nested deeper"), call: convert, input: nested(`{"subject": "a", "x": `, "}")},
		{bounds: about("values of a tool's record", 1_000_000, "more keys and values"), call: convert, input: repeated(`{"subject": "a", "x": [`, "1,", "1]}")},
		{bounds: exactly("levels of our own record", 10_000, "line 2"), call: convert, input: nested(`{"title": "a", "route": [{"expert": "a"}]}`+"\n"+`{"x": `, "}")},
		{bounds: cut("experts in a route cell", 100_000), call: convert, input: repeated("title,route\nvpn,", "e# -> ", "ana\n")},
		{name: "bytes that pack 1000-fold", inside: 1 << 20, past: 4 << 20, refusal: "unpacks to more", call: convert, input: gzipped(repeated("title\n", "a", "\n"))},
		{bounds: slow(about("rows", 20_000_000, "more rows than the limit")), call: "inspect input", input: repeated("id,title\n", "#,a\n", ""), megabytes: 4096, seconds: 120},
		{bounds: slow(about("kilobytes of a saved workbook", 256<<10, tooLarge)), call: "inspect input", input: workbook(zip.Store, noise(inline, inlineEnd), nil), megabytes: 2048},
		{bounds: slow(about("kilobytes of a workbook unpacked", 2<<20, tooLarge)), call: "inspect input", input: workbook(zip.Deflate, noise(inline, inlineEnd), nil), seconds: 120},
		{bounds: slow(about("kilobytes of shared text", 512<<10, tooLarge)), call: "inspect input", input: workbook(zip.Deflate, nil, noise("<si><t>", "</t></si>")), megabytes: 2048},
		{bounds: slow(about("megabytes of standard input", 16<<10, "16 GB")), call: "inspect -", input: repeated("", `{"title": "a"}`+strings.Repeat(" ", 1<<20-15)+"\n", ""), seconds: 600},
	}
}

func trainingTrials() []commandTrial {
	const train, network = "train input --model model", "train history --model model --ranker cnn-att --param epochs=1 "
	const resolved = `{"resolver": "ana", "title": "vpn", `
	trials := []commandTrial{
		{bounds: cut("words of a ticket", 1_500_000), call: train, input: repeated(resolved+`"description": "`, "w# ", `"}`)},
		{bounds: cut("fields of a ticket", 100_000), call: train, input: repeated(resolved+`"fields": {`, `"f#": "a", `, `"g": "a"}}`)},
		{bounds: cut("hops of a ticket", 2000), call: train, input: repeated(resolved+`"route": [`, `{"expert": "e#", "note": "not mine"}, `, `{"expert": "ana"}]}`)},
		{bounds: slow(cut("terms of a history", 3_200_000)), call: train, input: manyTerms, megabytes: 4096, seconds: 300},
		{bounds: slow(exactly("dimensions of a .vec file", 4096, "from 1 to 4096")), call: network + "--vectors word2vec --extend input", input: repeated("vpn", " 0.#", "\n")},
		{bounds: exactly("experts of a sample", 100_000, "experts"), call: "sample --tickets 10 --experts N"},
		{bounds: slow(bounds{name: "hidden units of the widest network", inside: 8, past: 1024, refusal: "million weights"}), megabytes: 4096, seconds: 300, call: network +
			"--param n=1000 --param m=1000 --param d=512 --param filters=128 --param width=16 --param k=16 --param hidden=N --param negatives=255"},
	}
	for _, param := range []bounds{{name: "n", inside: 1000}, {name: "m", inside: 1000}, {name: "d", inside: 512}, {name: "filters", inside: 128},
		{name: "width", inside: 16}, {name: "k", inside: 16}, {name: "hidden", inside: 1024}, {name: "negatives", inside: 255}} {
		trials = append(trials, commandTrial{bounds: exactly("the parameter "+param.name, param.inside, "must be from"), call: network + "--param " + param.name + "=N"})
	}
	return append(trials, commandTrial{bounds: slow(exactly("epochs", 1000, "must be from")), call: "train history --model model --ranker cnn-att --param epochs=N"})
}

func settingsTrials() []commandTrial {
	const roster, rules, check, onCall = "roster set input", "rules set input", "config check input", "roster rota ops input"
	return []commandTrial{
		{bounds: exactly("bytes of a YAML file", 8<<20, "larger than 8 MiB"), call: check, input: padded("{} #", "a", "\n")},
		{bounds: slow(about("values of a YAML file", 1_000_000, "more than 1000000 values")), call: check, input: repeated("dispatch: {priorities: [{match: [", "a,", "]}]}")},
		{bounds: about("thousands of values behind aliases", 1000, "more than 1000000 values"), call: check,
			input: repeated("dispatch: {priorities: [&a {match: ["+strings.Repeat("a,", 997)+"]}", ", *a", "]}")},
		{bounds: exactly("names on the roster", 30_000, "at most 30000"), call: roster, input: repeated("people:\n", "- {name: p#, max_open: 9}\n", "")},
		{bounds: exactly("rules", 1000, "at most 1000 rules"), call: rules, input: repeated("rules:\n", "- {name: r#, words: [a], pin: ana}\n", "")},
		{bounds: exactly("words of rules", 20_000, "at most 20000"), call: rules, input: repeated("rules: [{name: r, pin: ana, words: [", "a w#,", "]}]")},
		{bounds: exactly("bytes of a team's name", 512, "longer than 512"), call: roster, input: repeated("teams: [{name: ops, members: [ana]}, {name: ", "a", "}]")},
		{bounds: exactly("bytes of a rota", 8<<20, "larger than 8 MiB"), call: onCall, input: padded("BEGIN:VCALENDAR\nX-A:", "a", "\nEND:VCALENDAR\n")},
		{bounds: exactly("hourly events since 1970", 500, "more than 500 repeating"), call: onCall, input: rota("FREQ=HOURLY")},
		{name: "events that never come", past: 500, refusal: "no day that exists", call: onCall, input: rota("FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30")},
		{bounds: exactly("the COUNT of an event", 10_000, "at most 10000"), call: onCall, input: func(w io.Writer, n int) { rota(fmt.Sprint("FREQ=DAILY;COUNT=", n))(w, 1) }},
	}
}

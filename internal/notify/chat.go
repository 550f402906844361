package notify

import (
	"strings"

	"github.com/firsthop/firsthop/internal/output"
)

type object = map[string]any

// inert is for all that comes from a ticket or a tracker. It goes only where the services read no
// markup, and also loses the marks of a mention, a link and Teams's date macro.
func inert(text string) string {
	return strings.NewReplacer("<", "‹", ">", "›", "{", "(", "}", ")").Replace(output.Excerpt(text, 500))
}

// lines gives a message's heading, its ticket and its grounds.
func (m Message) lines() [3]string {
	heading := map[Event]string{Assigned: "Assigned to ", Suggested: "Suggested for ", Escalated: "Escalated to ", Fallback: "Waiting in "}[m.Event]
	grounds := m.Reason
	if m.Probability > 0 {
		grounds = output.Percent(m.Probability) + " likely; " + grounds
	}
	if m.Repeat {
		heading = "(Sent again) " + heading
	}
	return [3]string{inert(heading + m.Expert), inert(m.Ticket + "  " + m.Title), inert(grounds)}
}

// Slack is the format of an incoming webhook. Its "text", which phones show, is markup, and so has none of the ticket's.
func Slack(m Message, member string) any {
	plain := func(text string) object { return object{"type": "plain_text", "text": text, "emoji": false} }
	lines, text := m.lines(), "A ticket needs an expert"
	link := "<" + strings.NewReplacer("&", "&amp;", "<", "%3C", ">", "%3E", "|", "%7C").Replace(m.Link) + "|Open the ticket>"
	if member != "" {
		text, link = "A ticket for <@"+member+">", "<@"+member+"> "+link
	}
	return object{"text": text, "unfurl_links": false, "unfurl_media": false, "blocks": []object{
		{"type": "section", "text": plain(lines[0] + "\n" + lines[1])},
		{"type": "context", "elements": []object{plain(lines[2])}},
		{"type": "section", "text": object{"type": "mrkdwn", "text": link, "verbatim": true}},
	}}
}

// Teams is the format of a workflow's webhook. A TextRun, unlike a TextBlock, reads no Markdown.
func Teams(m Message, member string) any {
	var body []object
	for i, line := range m.lines() {
		run := object{"type": "TextRun", "text": line, "weight": [...]string{"Bolder", "Default", "Default"}[i], "isSubtle": i == 2}
		body = append(body, object{"type": "RichTextBlock", "inlines": []object{run}})
	}
	card := object{
		"$schema": "http://adaptivecards.io/schemas/adaptive-card.json", "type": "AdaptiveCard", "version": "1.2",
		"actions": []object{{"type": "Action.OpenUrl", "title": "Open the ticket", "url": m.Link}},
	}
	if member != "" {
		mention := "<at>" + member + "</at>"
		body = append(body, object{"type": "TextBlock", "text": mention})
		card["msteams"] = object{"entities": []object{{"type": "mention", "text": mention, "mentioned": object{"id": member, "name": member}}}}
	}
	card["body"] = body
	return object{"type": "message", "attachments": []object{{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}}}
}

package text

import (
	"slices"
	"strings"
	"sync"
)

const (
	// quotedBytes is how much of earlier mails is kept. In a forward they hold the problem itself.
	quotedBytes = 600
	// shortLine is the longest line that can be a sign-off or part of a signature.
	shortLine      = 72
	signatureLines = 12
)

// Clean returns the message in a text: without markup, mail headers, signatures, disclaimers and
// unticked boxes. The writer's own lines come first, then the start of any quoted or forwarded mail.
func Clean(s string) string {
	s = stripMarkup(s)
	if !strings.Contains(s, "\n") {
		return s
	}
	var m message
	m.own.Grow(len(s))
	for lines := strings.Split(s, "\n"); len(lines) > 0; {
		if count, subject := mailHeader(lines); count > 0 {
			m.inEarlierMail, m.signatureLeft = m.own.Len() > 0, 0
			m.keep(subject, false)
			m.hasBody, lines = false, lines[count:]
			continue
		}
		m.add(strings.TrimSpace(lines[0]))
		lines = lines[1:]
	}
	m.own.WriteString(Truncate(m.quoted.String(), max(quotedBytes, 2*quotedBytes-m.own.Len())))
	return m.own.String()
}

// message sorts the lines of a text.
type message struct {
	own, quoted   strings.Builder
	inEarlierMail bool
	hasBody       bool // the present mail has said something, so "Thanks" can end it
	signatureLeft int  // lines
}

func (m *message) add(line string) {
	quoted := strings.HasPrefix(line, ">")
	if quoted {
		line = strings.TrimLeft(line, "> \t")
	}
	switch {
	case line == "" || isUnticked(line) || isDisclaimer(line) || isAttribution(line):
	case isSignOff(line):
		if m.hasBody {
			m.signatureLeft = signatureLines
		}
	case m.signatureLeft > 0 && !quoted && fitsSignature(line):
		m.signatureLeft--
	default:
		m.hasBody, m.signatureLeft = true, 0
		m.keep(line, quoted)
	}
}

func (m *message) keep(line string, quoted bool) {
	to := &m.own
	if quoted || m.inEarlierMail {
		to = &m.quoted
	}
	if line != "" {
		to.WriteString(line)
		to.WriteByte('\n')
	}
}

// mailHeader counts the lines of the mail header that lines start with, if they do. A form's
// "From: db-01" and "To: db-02" are none: a header has an address, or three lines.
func mailHeader(lines []string) (count int, subject string) {
	const longestName, mostLines = 16, 12
	hasAddress := false
	for _, line := range lines[:min(len(lines), mostLines)] {
		colon := strings.IndexByte(Truncate(line, longestName+4), ':')
		if colon < 0 {
			break
		}
		name := strings.ToLower(strings.Trim(line[:colon], "> *\t"))
		if subjectNames()[name] {
			subject = strings.TrimSpace(line[colon+1:])
		} else if !headerNames()[name] {
			break
		}
		hasAddress = hasAddress || strings.Contains(line, "@")
		count++
	}
	if !hasAddress && count < 3 {
		return 0, ""
	}
	return count, subject
}

func isSignOff(line string) bool {
	const longest = 40
	return line == "--" || len(line) <= longest &&
		signOffs()[strings.ToLower(strings.TrimRight(line, ",.! "))] || strings.HasPrefix(line, "Sent from my ")
}

// fitsSignature tells a name, role or address from a postscript that names a job or host.
func fitsSignature(line string) bool {
	if strings.Contains(line, "@") || strings.Contains(line, "www.") {
		return true
	}
	for token := range Tokens(line) {
		if IsIdentifier(token.Word) {
			return false
		}
	}
	const mostSpaces = 6
	return len(line) <= shortLine && strings.Count(line, " ") <= mostSpaces
}

func isAttribution(line string) bool {
	return strings.HasPrefix(line, "On ") && strings.HasSuffix(line, "wrote:") ||
		strings.HasPrefix(line, "--") && strings.HasSuffix(line, "essage-----") ||
		strings.HasPrefix(line, "--") && strings.Contains(line, "Forwarded message")
}

func isUnticked(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, "-* "), "[ ]") }

func isDisclaimer(line string) bool {
	return len(line) > shortLine && slices.ContainsFunc(disclaimers, func(phrase string) bool { return strings.Contains(line, phrase) })
}

var disclaimers = []string{
	"intended recipient", "intended solely for", "confidential and privileged", "privileged and confidential",
	"originated from outside", "für die nutzung durch den adressaten", "der richtige Adressat",
}

func phrases(list string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool { return setOf(strings.Split(list, "|")) })
}

var (
	headerNames = phrases("from|received from|sent|to|cc|bcc|date|reply-to|importance|message-id|" +
		"von|gesendet|an|datum|wichtigkeit|de|envoyé|à|enviado|enviado el|enviada em|para|fecha|发件人|发送时间|收件人|抄送")
	subjectNames = phrases("subject|betreff|objet|asunto|assunto|主题")
	signOffs     = phrases("regards|best regards|kind regards|warm regards|with kind regards|with best regards|best|" +
		"best wishes|thanks|thank you|many thanks|thanks in advance|thanks and regards|thanks & regards|cheers|sincerely|" +
		"yours sincerely|mit freundlichen grüßen|mit freundlichem gruß|viele grüße|freundliche grüße|gruß|danke|" +
		"cordialement|bien cordialement|saludos|un saludo|atentamente|atenciosamente")
)

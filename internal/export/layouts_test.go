package export

import (
	"testing"

	"github.com/firsthop/firsthop/ticket"
)

func TestTables(t *testing.T) {
	checkReadings(t, []reading{
		{"Jira, with repeated columns and two accounts of one name", Options{}, []string{
			`Summary,Issue key,Issue id,Status,Project lead,Resolution,Assignee,Assignee Id,Created,Resolved,Comment,Comment,Comment,Status Category
VPN drops,IT-1,900,Shipped,lead,Done,Ana,id-aaaaaa,01/Mar/26 9:00 AM,02/Mar/26 9:00 AM,01/Mar/26 10:00 AM;id-aaaaaa;h1. see; logs,02/Mar/26 9:00 AM;id-aaaaaa;new key,09/Mar/26 9:00 AM;id-aaaaaa;too late,Done
Again,IT-2,901,Done,lead,Duplicate,Bo,id-bbbbbb,01/Mar/26 9:00 AM,02/Mar/26 9:00 AM,,,,Done
Mail,IT-3,902,Parked,lead,,Bo,id-cccccc,01/Mar/26 9:00 AM,,,,,In Progress
Disk,IT-4,903,Done,lead,Done,Unassigned,,01/Mar/26 9:00 AM,02/Mar/26 9:00 AM,,,,Done
Generated at Sun Mar 22,,,,,,,,,,,,,
`}, "IT-1|VPN drops|closed|Ana(see; logs)|Ana: new key\nIT-2|Again|cancelled|Bo (bbbbbb)|\nIT-3|Mail|open|Bo (cccccc)|\nIT-4|Disk|closed||"},
		{"Jira in German", Options{}, []string{
			"Zusammenfassung;Vorgangsschlüssel;Status;Projektleiter;Lösung;Bearbeiter;Erstellt\nKein Netz;IT-1;Fertig;chef;Erledigt;Jörg;01/Mär/26 09:00\n"},
			"IT-1|Kein Netz|closed|Jörg|Jörg"},
		{"Jira in Portuguese", Options{}, []string{
			"Resumo,Chave da item,Status,Líder do projeto,Responsável,Criado\nSem rede,IT-1,Concluído,chefe,João,17/mai/26 8:40 PM\n"},
			"IT-1|Sem rede|closed|João|João"},
		{"ServiceNow, with a journal and a caller who resolves", Options{}, []string{
			`Number,Short description,Caller,State,Assigned to,Resolved by,Resolution notes,Work notes
INC1,VPN drops,Kim,Closed,"Diaz, Ana",Kim,new key,"2026-03-02 10:00:00 - Diaz, Ana (Work notes)
second

2026-03-01 10:00:00 - Diaz, Ana (Work notes)
first"
INC2,Mail,Kim,Resolved,Bo,Cy,,
INC3,Disk,Kim,Canceled,Bo,,,
`}, "INC1|VPN drops|closed|Diaz, Ana(first\n\nsecond)|Diaz, Ana: new key\nINC2|Mail|closed|Bo|Cy\nINC3|Disk|cancelled|Bo|"},
		{"groups, where people are rarely named", Options{}, []string{
			"number,short_description,assignment_group,closed_by\n1,a,Net,\n2,b,net,\n3,c,Net,Ana\n"},
			"1|a|closed|Net|Net\n2|b|closed|Net|Net\n3|c|closed|Net|Net"},
		{"groups on request", Options{Expert: "group"}, []string{"Ticket Id,Subject,Status,Agent,Group\n1,a,Closed,Ana,Net\n2,b,Closed,No Agent,No Group\n"},
			"1|a|closed|Net|Net\n2|b|closed||"},
		{"a robot that resolves, and a group of its name", Options{}, []string{"id,title,assignee,resolved by\n1,a,System,\n2,b,0,system\n"},
			"1|a|closed|System|System\n2|b|closed|0|0"},
		{"Zendesk", Options{}, []string{"Id,Requester,Assignee,Subject,Status,Created at,Solved at\n7,Kim,Ana,VPN,Solved,2026-03-01 09:02,2026-03-01 10:00\n"},
			"7|VPN|closed|Ana|Ana"},
		{"GitLab", Options{}, []string{"ID,IID,Title,State,Assignee,Assignee Username\n900,1,VPN,Closed,\"Ana D,Bo E\",\"ana,bo\"\n"}, "1|VPN|closed|ana|ana"},
		{"Bugzilla", Options{}, []string{"bug_id,short_desc,bug_status,resolution,assigned_to\n1,a,RESOLVED,FIXED,ana\n2,b,NEW, ---,nobody@example.org\n"},
			"1|a|closed|ana|ana\n2|b|open||"},
		{"Zammad", Options{}, []string{"Tickets\n\n#,Title,State,Owner\n81,VPN,closed,Ana\n82,Mail,new,-\n\nTime zone: UTC\n"}, "81|VPN|closed|Ana|Ana\n82|Mail|open||"},
		{"GLPI", Options{}, []string{"ID;Title;Status;Assigned to - Technician;\n2 553;VPN;Solved;Ana <br>Bo ;\n"}, "2553|VPN|closed|Ana|Ana"},
		{"the paper's five fields", Options{}, []string{"Problem Description,Problem Type,Experts,Resolutions,Status\nDB2 is down,DB2,e1 -> e2,recycled,closed\n"},
			"row-1|DB2 is down|closed|e1>e2|e2: recycled"},
		{"Chinese, a row for each hop", Options{}, []string{"工单号,问题描述,处理人,解决方案,状态\n1,磁盘已满,张三,转数据库组,处理中\n1,磁盘已满,李四,清理日志,已关闭\n"},
			"1|磁盘已满|closed|张三(转数据库组)>李四|李四: 清理日志"},
		{"columns and statuses as the user names them", Options{
			Columns:  map[string]string{"title": "what", "assignee": "Who"},
			Statuses: map[string]ticket.Status{"shipped": ticket.Closed},
		}, []string{"What,Who,Owner,Status\nVPN,Ana,Bo,Shipped\n"}, "row-1|VPN|closed|Ana|Ana"},
		{"columns that only look like dates", Options{}, []string{"id,title,Date,Time,Closed,status\n1,a,2026-03-01,10:30,yes,new\n"}, "1|a|open||"},
		{"a list of who did what", Options{}, []string{"text\tteam\n5\" disk, bent\tdesk\n"}, "row-1|5\" disk, bent|closed|desk|desk"},
	})
}

func TestJSON(t *testing.T) {
	const issue = `{"number":1,"title":"VPN","state":"CLOSED","assignees":[{"login":"ana"},{"login":"bo"}]}`
	checkReadings(t, []reading{
		{"Jira Cloud", Options{}, []string{`{"issues":[{"id":"9","key":"IT-1","fields":{"summary":"VPN: the key","created":"2026-03-01T10:00:00.000+0100",
			"status":{"name":"已完成","statusCategory":{"key":"done"}},"assignee":{"accountId":"7:b","displayName":"Bo"},
			"comment":{"comments":[{"author":{"accountId":"7:a","displayName":"Ana"},"created":"2026-03-01T12:00:00.000+0000",
			"body":{"type":"doc","content":[{"type":"text","text":"not mine"}]}}]}},
			"changelog":{"histories":[{"created":"2026-03-02T10:00:00.000+0000","items":[
			{"field":"assignee","from":"7:a","fromString":"Ana","to":"7:b","toString":"Bo"},{"field":"summary","fromString":"VPN"}]}]}}]}`},
			"IT-1|VPN|closed|Ana@1 09h(not mine)>Bo@2 10h|Bo"},
		{"Jira Data Center", Options{}, []string{`{"key":"IT-1","fields":{"summary":"VPN","status":{"name":"Open"},
			"assignee":{"key":"JIRAUSER1","name":"bo","displayName":"Bo E"}},"changelog":{"histories":[
			{"created":"2026-03-03T10:00:00.000+0000","items":[{"field":"assignee","from":"ana","to":"JIRAUSER1","toString":"Bo E"}]},
			{"created":"2026-03-02T10:00:00.000+0000","items":[{"field":"assignee","to":"ana","toString":"Ana D"}]}]}}`},
			"IT-1|VPN|open|ana@2 10h>bo@3 10h|"},
		{"ServiceNow, with both forms of each value", Options{}, []string{`{"result":[{"sys_id":{"value":"s1"},"number":{"display_value":"INC1"},
			"short_description":{"display_value":"VPN"},"state":{"display_value":"Closed","value":"7"},
			"opened_at":{"display_value":"03/04/2026 10:00:00","value":"2026-03-04 09:00:00"},"assigned_to":{"display_value":"Ana","value":"u1"}}]}`},
			"INC1|VPN|closed|Ana|Ana"},
		{"ServiceNow, with codes", Options{}, []string{`{"records":[{"sys_id":"s1","number":"INC1","short_description":"a","state":"6","assigned_to":{"link":"l","value":"u1"}},
			{"sys_id":"s2","number":"INC2","short_description":"b","state":"8","assigned_to":""}]}`}, "INC1|a|closed|u1|u1\nINC2|b|cancelled||"},
		{"GitHub, in pages back to back", Options{}, []string{"[" + issue + `][{"number":2,"title":"a fix","assignees":[],"pull_request":{}},
			{"number":3,"title":"no","state":"closed","state_reason":"not_planned","assignees":[]}]`}, "1|VPN|closed|ana|ana\n3|no|cancelled||"},
		{"GraphQL", Options{}, []string{`{"data":{"repository":{"issues":{"nodes":[` + issue + `]}}}}`}, "1|VPN|closed|ana|ana"},
		{"a webhook", Options{}, []string{`{"action":"closed","issue":` + issue + `}`}, "1|VPN|closed|ana|ana"},
		{"Freshservice", Options{}, []string{`{"tickets":[{"id":1,"subject":"a","status":4,"responder_id":21000123456},{"id":2,"subject":"b","status":3,"responder_id":null}]}`},
			"1|a|closed|21000123456|21000123456\n2|b|open||"},
		{"Zendesk's account export", Options{}, []string{`{"id":1,"subject":"VPN","raw_subject":"VPN","status":"solved","assignee":{"id":5,"name":"Ana"},"comments":[{"body":"VPN"},{"author_id":5,"body":"new key"}]}
{"id":2,"subject":"SCRUBBED","raw_subject":"SCRUBBED","status":"deleted"}`}, "1|VPN|closed|Ana|Ana: new key\n2|SCRUBBED|cancelled||"},
		{"Bugzilla", Options{}, []string{`{"bugs":[{"id":1,"summary":"new","creation_time":"2026-03-01T09:00:00Z","status":"RESOLVED","assigned_to":"ana",
			"history":[{"when":"2026-03-02T10:00:00Z","changes":[{"field_name":"assigned_to","removed":"nobody@example.org","added":"ana"},
			{"field_name":"summary","removed":"as filed","added":"new"}]}]}]}`}, "1|as filed|closed|ana@2 10h|ana"},
		{"Azure DevOps", Options{}, []string{`{"value":[{"id":1,"fields":{"System.Title":"VPN","System.State":"Done","System.AssignedTo":{"displayName":"Ana"}}}]}`},
			"1|VPN|closed|Ana|Ana"},
		{"Zammad", Options{}, []string{`[{"id":1,"number":"81","title":"VPN","owner_id":1,"state_id":1}]`}, "81|VPN|open||"},
		{"our own, loosely written", Options{}, []string{`[{"id":7,"created":"2026-03-01 09:00","title":"\ud83d","status":"Done","resolver":"ana"}]`}, "7|\ufffd|closed||ana"},
	})
}

func TestSeveralRowsOfOneTicket(t *testing.T) {
	const (
		header = "number,sys_id,opened_at,short_description,state,assigned_to,sys_updated_on\n"
		older  = header + "INC1,s1,2026-03-01 09:00,VPN,New,Ana,2026-03-01 10:00\n"
		newer  = header + "INC1,s1,2026-03-01 09:00,VPN down,Closed,Bo,2026-03-05 10:00\n"
	)
	checkReadings(t, []reading{
		{"the newest state, in either order", Options{}, []string{newer, older}, "INC1|VPN down|closed|Bo|Bo"},
		{"a reopened ticket", Options{}, []string{header + "INC1,s1,2026-03-01 09:00,VPN,New,Ana,2026-03-09 10:00\n", newer}, "INC1|VPN|open|Ana|"},
		{"one file twice, joined", Options{}, []string{newer + "\ufeff" + newer}, "INC1|VPN down|closed|Bo|Bo"},
		{"our own format", Options{}, []string{`{"id":"1","title":"a","resolver":"ana"}`, `{"id":"1","title":"a"}` + "\n" + `{"title":"b"}`}, "1|a|||ana\n|b|||"},
		{"two projects with one numbering", Options{}, []string{"id,title,created\n1,a,2026-03-01\n", "id,title,created\n1,b,2026-04-01\n"}, "1|a|open||\n1~2|b|open||"},
		{"a log", Options{}, []string{`number,sys_mod_count,sys_updated_at,state,assigned_to,resolved_by
1,2,2026-03-03 10:00,Closed,Bo,Bo
1,0,2026-03-01 10:00,New,?,Bo
2,0,2026-03-01 11:00,New,Ana,?
1,1,2026-03-02 10:00,Active,Ana,Bo
`}, "2||open|Ana@1 11h|\n1||closed|Ana@2 10h>Bo@3 10h|Bo"},
		{"an audit file with sys_ids", Options{}, []string{`documentkey,fieldname,oldvalue,newvalue,sys_created_on
s1,assigned_to,0000000000000000000000000000000a,0000000000000000000000000000000b,2026-03-02 10:00
s1,priority,3,2,2026-03-02 11:00
s2,assigned_to,,0000000000000000000000000000000a,2026-03-02 12:00
gone,assigned_to,,0000000000000000000000000000000a,2026-03-02 12:00
`, newer + "INC2,s2,2026-03-01 09:00,Mail,New,Ana,2026-03-05 10:00\n"}, "INC1|VPN down|closed|Ana@1 09h>Bo@2 10h|Bo\nINC2|Mail|open|Ana@2 12h|"},
		{"a metric file", Options{}, []string{newer, `Created,Definition,ID,Value,Start,End
2026-03-09 10:00,Assigned to Duration,Incident: INC1,Bo,2026-03-03 10:00,
2026-03-09 10:00,Assignment Group,Incident: INC1,Net,2026-03-01 10:00,
2026-03-09 10:00,Assigned to Duration,Incident: INC1,Ana,2026-03-01 10:00,2026-03-03 10:00
`}, "INC1|VPN down|closed|Ana@1 10h>Bo@3 10h|Bo"},
		{"GitHub's events", Options{}, []string{`[{"number":1,"title":"VPN","state":"closed","assignees":[{"login":"bo"}]}]`,
			`[{"event":"assigned","actor":{"login":"x"},"assignee":{"login":"bo"},"created_at":"2026-03-02T10:00:00Z","issue":{"number":1}},
			{"event":"assigned","actor":{"login":"x"},"assignee":{"login":"ana"},"created_at":"2026-03-01T10:00:00Z","issue":{"number":1}}]`},
			"1|VPN|closed|ana@1 10h>bo@2 10h|bo"},
		{"Zendesk's audits alone", Options{}, []string{`{"audits":[{"ticket_id":1,"author_id":9,"created_at":"2026-03-01T09:00:00Z","events":[
			{"type":"Create","field_name":"subject","value":"VPN"},{"type":"Create","field_name":"assignee_id","value":"5"}]},
			{"ticket_id":1,"author_id":6,"created_at":"2026-03-02T09:00:00Z","events":[{"type":"Comment","author_id":6,"body":"new key"},
			{"type":"Change","field_name":"assignee_id","previous_value":"5","value":"6"},{"type":"Change","field_name":"status","value":"solved"}]}]}`},
			"1|VPN|closed|5@1 09h>6@2 09h|6: new key"},
	})
}

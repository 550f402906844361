package web

// tab leads to one page of a section.
type tab struct {
	choice
	Current bool
}

// tabs lists the pages beside the one that is being drawn.
func (v *visit) tabs(section string, administers bool) (tabs []tab) {
	var pages []choice
	switch section {
	case "experts":
		pages = []choice{{"/experts", "People"}, {"/experts/teams", "Teams"}, {"/experts/topics", "One-person topics"}}
	case "performance":
		pages = []choice{{"/performance", "Live"}, {"/performance/backtest", "Back-test"}, {"/performance/models", "Models"}}
	case "settings", "setup":
		pages = []choice{{"/settings", "Dispatching"}, {"/settings/rules", "Rules"}}
		if administers {
			pages = append(pages, choice{"/settings/connections", "Connections"}, choice{"/settings/tokens", "Tokens"}, choice{"/settings/audit", "Audit log"}, choice{"/setup", "Import"})
		}
	}
	for _, page := range pages {
		tabs = append(tabs, tab{page, page.Value == v.r.URL.Path})
	}
	return tabs
}

package desk_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/firsthop/firsthop/internal/desk"
	"github.com/firsthop/firsthop/internal/must"
	"github.com/firsthop/firsthop/internal/store"
	"github.com/firsthop/firsthop/internal/store/storetest"
)

func TestTheLaterOfFileAndAPIHolds(t *testing.T) {
	t.Parallel()
	d := open(t, desk.Options{Location: storetest.SQLite(t)})
	configure := func(file map[string]any, want string) {
		t.Helper()
		must.Do(t, d.Configure(t.Context(), file))
		if p := must.Get(d.Policy(admin)); fmt.Sprint(p.Mode, " ", p.MaxHops) != want {
			t.Errorf("after %v, the policy is %+v", file, p)
		}
	}
	configure(map[string]any{"mode": "auto"}, "auto 5")
	configure(map[string]any{}, "suggest 5")
	configure(map[string]any{"mode": "auto"}, "auto 5")
	must.Do(t, d.Pause(t.Context(), dispatcher))
	configure(map[string]any{"mode": "auto"}, "paused 5")
	configure(map[string]any{"mode": "auto", "max_hops": 2}, "paused 2")
	first := must.Get(d.AuditLog(t.Context(), admin, desk.Page{Limit: 1}))
	rest := must.Get(d.AuditLog(t.Context(), admin, desk.Page{Cursor: first.Next}))
	if len(rest.Events) != 4 || rest.Events[0].Actor != "dee" || rest.Events[0].Note != `{"mode":"paused"}` {
		t.Errorf("the audit log goes on with %+v", rest)
	}
}

func TestARevokedTokenFailsAtOnceEverywhereAndAfterARestore(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location store.Location) {
		one, other, ctx := open(t, desk.Options{Location: location}), open(t, desk.Options{Location: location}), t.Context()
		secret := must.Get(one.CreateToken(ctx, admin, dispatcher))
		if who := must.Get(other.Authenticate(ctx, secret)); who.Name != "dee" {
			t.Errorf("the token is %+v", who)
		}
		var backup bytes.Buffer
		one.file("1", "x")
		must.Do(t, one.Backup(ctx, admin, &backup))
		must.Do(t, one.RevokeToken(ctx, admin, "dee"))
		refused(t, desk.ErrToken)(other.Authenticate(ctx, secret))
		must.Get(one.Restore(ctx, admin, &backup, desk.Restoring{Replace: true}))
		refused(t, desk.ErrToken)(other.Authenticate(ctx, secret))
		refused(t, desk.ErrToken)(other.Authenticate(ctx, ""))
	})
}

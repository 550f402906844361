package desk

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/firsthop/firsthop/internal/store"
)

// invitationLength is how long a link that signs someone in stays good.
const invitationLength = time.Hour

// session stands for a token, or else for a caller whom an identity provider vouched for.
type session struct {
	// Token is a hash of the token's hash and the session's secret, so it gives away neither.
	Token  string `json:"token,omitempty"`
	Caller Caller `json:"caller,omitzero"`
	// Invitation can only be exchanged for a session, once.
	Invitation bool `json:"invitation,omitempty"`
}

// tokenOf finds the hash of the token that a session stands for. It is empty once that is revoked.
func (s *settings) tokenOf(stored session, secret string) string {
	for hash := range s.callers {
		if hashOf(hash+secret) == stored.Token {
			return hash
		}
	}
	return ""
}

// Invite returns a code that [Desk.SignIn] takes once, within an hour, in place of the token.
func (d *Desk) Invite(ctx context.Context, token string) (code string, err error) {
	if _, err := d.Authenticate(ctx, token); err != nil {
		return "", err
	}
	code = rand.Text()
	return code, d.store.Write(ctx, func(tx *store.Tx) error {
		return tx.AddSession(hashOf(code), now().Add(invitationLength), session{Token: hashOf(hashOf(token) + code), Invitation: true})
	})
}

// SignIn exchanges a token or an invitation for the secret of a session, which ends when the token is revoked.
func (d *Desk) SignIn(ctx context.Context, given string, length time.Duration) (secret string, err error) {
	d.freshen(ctx)
	s, secret := d.settings.Load(), rand.Text()
	if _, err := s.tokenFor(d.store.Read(ctx), given); err != nil { // a stranger must not hold up the writes
		return "", err
	}
	return secret, d.store.Write(ctx, func(tx *store.Tx) error {
		token, err := s.tokenFor(tx.Reader, given)
		if err != nil {
			return err
		}
		return errors.Join(tx.DeleteSession(hashOf(given)), s.begin(tx, s.callers[token], secret, length, session{Token: hashOf(token + secret)}))
	})
}

// tokenFor gives the hash of a valid token, from the token or from an invitation.
func (s *settings) tokenFor(r store.Reader, given string) (string, error) {
	token := hashOf(given)
	var invited session
	if err := ignore(r.Session(token, &invited), ErrNotFound); err != nil {
		return "", err
	} else if invited.Invitation {
		token = s.tokenOf(invited, given)
	}
	if _, known := s.callers[token]; !known {
		return "", ErrToken
	}
	return token, nil
}

// SignInAs gives the secret of a session to someone whose identity and role the caller has verified.
func (d *Desk) SignInAs(ctx context.Context, who Caller, length time.Duration) (secret string, err error) {
	if err := who.Check(ToRank); err != nil {
		return "", err
	}
	s, secret := d.settings.Load(), rand.Text()
	return secret, d.store.Write(ctx, func(tx *store.Tx) error { return s.begin(tx, who, secret, length, session{Caller: who}) })
}

func (s *settings) begin(tx *store.Tx, who Caller, secret string, length time.Duration, stored session) error {
	if err := tx.AddSession(hashOf(secret), now().Add(length), stored); err != nil {
		return err
	}
	return s.audit(tx, who, store.Event{Kind: "signed in", Note: "as " + string(who.Role)})
}

// Session is [Desk.Authenticate] for the secret of a session.
func (d *Desk) Session(ctx context.Context, secret string) (Caller, error) {
	var stored session
	if err := d.store.Read(ctx).Session(hashOf(secret), &stored); errors.Is(err, ErrNotFound) || stored.Invitation {
		return Caller{}, ErrToken
	} else if err != nil {
		return Caller{}, err
	}
	if d.freshen(ctx); stored.Token == "" {
		return stored.Caller, nil
	}
	s := d.settings.Load()
	who, known := s.callers[s.tokenOf(stored, secret)]
	if !known {
		return Caller{}, ErrToken
	}
	return who, nil
}

// SignOut ends a session.
func (d *Desk) SignOut(ctx context.Context, secret string) error {
	return d.store.Write(ctx, func(tx *store.Tx) error { return tx.DeleteSession(hashOf(secret)) })
}

// SignOutAll ends every session, the caller's too.
func (d *Desk) SignOutAll(ctx context.Context, who Caller) error {
	if err := who.Check(ToAdminister); err != nil {
		return err
	}
	return d.store.Write(ctx, func(tx *store.Tx) error {
		return errors.Join(tx.DeleteSessions(), d.settings.Load().audit(tx, who, store.Event{Kind: "everyone signed out"}))
	})
}

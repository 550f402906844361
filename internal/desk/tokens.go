package desk

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
)

// Token is a caller who is known by a secret.
type Token struct {
	Caller
	Created time.Time `json:"created"`
}

type storedToken struct {
	Token
	// Hash is the secret's SHA-256. A secret is 130 random bits, so it needs no slow hash.
	Hash string `json:"hash"`
}

func hashOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// Authenticate returns the caller whom a secret stands for, or [ErrToken]. It first takes up
// what other processes have set, so a revoked token or a new roster holds from the next request.
func (d *Desk) Authenticate(ctx context.Context, secret string) (Caller, error) {
	if secret != "" {
		d.freshen(ctx)
	}
	who, ok := d.settings.Load().callers[hashOf(secret)]
	if !ok {
		return Caller{}, ErrToken
	}
	return who, nil
}

// Tokens lists the stored tokens, without their secrets.
func (d *Desk) Tokens(who Caller) ([]Token, error) {
	if err := who.Check(ToAdminister); err != nil {
		return nil, err
	}
	tokens := []Token{}
	for _, stored := range d.settings.Load().stored.Tokens {
		tokens = append(tokens, stored.Token)
	}
	return tokens, nil
}

// CreateToken returns a new secret for a caller. It cannot be shown again.
func (d *Desk) CreateToken(ctx context.Context, who, holder Caller) (secret string, err error) {
	secret = "fh_" + rand.Text()
	event := store.Event{Kind: "token created", Note: fmt.Sprintf("%s (%s)", holder.Name, holder.Role)}
	err = d.editSettings(ctx, who, ToAdminister, &event, func(_ *settings, next *storedSettings) error {
		if !slices.Contains(ToRank, holder.Role) {
			return invalid("the role must be viewer, intake, dispatcher or admin, not %q", holder.Role)
		}
		if slices.ContainsFunc(next.Tokens, func(t storedToken) bool { return t.Name == holder.Name }) {
			return dispatch.Refusal(ErrConflict, "there is already a token named %q", holder.Name)
		}
		next.Tokens = append(next.Tokens, storedToken{Token{holder, now()}, hashOf(secret)})
		return dispatch.CheckName("the token's name", holder.Name)
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

// RevokeToken deletes a token.
func (d *Desk) RevokeToken(ctx context.Context, who Caller, name string) error {
	return d.editSettings(ctx, who, ToAdminister, &store.Event{Kind: "token revoked", Note: name}, func(_ *settings, next *storedSettings) error {
		i := slices.IndexFunc(next.Tokens, func(t storedToken) bool { return t.Name == name })
		if i < 0 {
			return notFound("token", name)
		}
		next.Tokens = slices.Delete(next.Tokens, i, i+1)
		return nil
	})
}

// FirstToken makes an administrator's token if the desk has none. Otherwise the secret is empty.
func (d *Desk) FirstToken(ctx context.Context) (secret string, err error) {
	for _, who := range d.settings.Load().callers {
		if who.Role == Admin {
			return "", nil
		}
	}
	secret, err = d.CreateToken(ctx, service, Operator("admin"))
	if errors.Is(err, ErrConflict) { // another replica was quicker
		return "", nil
	}
	return secret, err
}

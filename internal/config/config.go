// Package config reads the service's YAML files, strictly: an unknown or repeated key is an error.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"time"

	"github.com/firsthop/firsthop"
	"github.com/firsthop/firsthop/internal/dispatch"
	"github.com/firsthop/firsthop/internal/store"
)

// Config is the one configuration file. docs/service-operations.md describes each key.
type Config struct {
	Listen   string `json:"listen"`
	TLS      TLS    `json:"tls"`
	Data     string `json:"data"`
	Database string `json:"database"`
	// Dispatch holds settings of a [dispatch.Policy]. It is nil only without a file.
	Dispatch  map[string]any    `json:"dispatch"`
	Training  Training          `json:"training"`
	Retention dispatch.Duration `json:"retention"`
	Limits    Limits            `json:"limits"`
	Log       Log               `json:"log"`
	Console   Console           `json:"console"`

	Connections Connections `json:"connections"`
}

// TLS names the PEM files of a certificate chain and its key.
type TLS struct {
	Cert string `json:"cert"`
	Key  string `json:"key"`
}

// Training says how and how often models are trained.
type Training struct {
	store.Recipe `json:",inline"`
	Every        dispatch.Duration `json:"every"`
}

// Limits bound the requests that are served at once, and those of one token in a second.
type Limits struct {
	InFlight  int `json:"in_flight"`
	PerSecond int `json:"per_second"`
}

// Log says how much is logged, and whether as text or JSON.
type Log struct {
	Level  slog.Level `json:"level"`
	Format string     `json:"format"`
}

// Default is the configuration without a file.
func Default() Config {
	return Config{
		Listen: "127.0.0.1:8080", Data: "firsthop-data", Training: Training{Every: dispatch.Day},
		Limits: Limits{InFlight: 512, PerSecond: 20_000}, Log: Log{Format: "text"},
	}
}

// Load reads a file over the defaults. An empty path gives the defaults.
func Load(path string) (Config, error) {
	c := Default()
	if path == "" {
		return c, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return c, err
	}
	defer file.Close()
	if err = Decode(file, &c); err == nil || errors.Is(err, errEmpty) {
		err = c.Check()
	}
	if c.Dispatch == nil {
		c.Dispatch = map[string]any{}
	}
	if err != nil {
		return c, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// Check names the first setting that cannot be right. It connects to nothing.
func (c *Config) Check() error {
	_, _, errListen := net.SplitHostPort(c.Listen)
	switch {
	case errListen != nil:
		return fmt.Errorf("listen must be an address such as 127.0.0.1:8080, not %q", c.Listen)
	case (c.TLS.Cert == "") != (c.TLS.Key == ""):
		return errors.New("TLS needs both a certificate and a key")
	case c.Data == "" && c.Database == "":
		return errors.New("data or database must say where the desk is kept")
	case c.Limits.InFlight < 1 || c.Limits.PerSecond < 1:
		return errors.New("limits must be at least 1")
	case c.Log.Format != "text" && c.Log.Format != "json":
		return fmt.Errorf("the log's format must be text or json, not %q", c.Log.Format)
	case c.Retention != 0 && c.Retention < dispatch.Day:
		return errors.New("retention must be at least 1d (m stands for minutes)")
	case c.Training.Every != 0 && c.Training.Every < dispatch.Duration(time.Minute):
		return errors.New("training can run at most every 1m")
	case c.Database != "":
		if err := store.CheckURL(c.Database); err != nil {
			return err
		}
	}
	_, err := dispatch.DefaultPolicy().With(c.Dispatch)
	return cmp.Or(err, c.Console.check(), c.checkConnections(), firsthop.Check(c.Training.Options()))
}

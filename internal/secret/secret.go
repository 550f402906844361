// Package secret reads secrets from where the configuration says they are. The configuration never holds one.
package secret

import (
	"errors"
	"fmt"
	"os"
	"strings"
)

// Source is an environment variable or a file.
type Source struct {
	Env  string `json:"env"`
	File string `json:"file"`
}

// IsSet reports whether the source names anything.
func (s Source) IsSet() bool { return s != Source{} }

// UnmarshalYAML refuses a secret that is written out, and does not repeat it.
func (s *Source) UnmarshalYAML(decode func(any) error) error {
	type plain Source
	if decode((*plain)(s)) != nil || (s.Env == "") == (s.File == "") {
		return errors.New("a secret is given as {env: NAME} or {file: PATH}, and never written in this file")
	}
	if strings.Trim(s.Env, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" { // it may be the secret itself
		return errors.New("env takes the name of a variable, in capitals, such as JIRA_TOKEN")
	}
	return nil
}

// Read gives the secret as it is now, so that a file can be replaced while the service runs.
func (s Source) Read() (string, error) {
	value, place := os.Getenv(s.Env), "the variable "+s.Env
	if s.File != "" {
		content, err := os.ReadFile(s.File)
		if err != nil {
			return "", err
		}
		value, place = string(content), "the file "+s.File
	}
	if value = strings.TrimSpace(strings.TrimPrefix(value, "\ufeff")); value == "" {
		return "", fmt.Errorf("%s holds no secret", place)
	}
	return value, nil
}

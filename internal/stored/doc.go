// Package stored holds files that earlier builds wrote, and tests that this one still reads them whole.
// docs/formats.md says how to add to them.
package stored

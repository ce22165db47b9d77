// Package writes decides which of a session's requests may leave, and puts the others to a person.
package writes

// Package writes decides which of a session's requests may leave, and puts the others to a person.
//
// The driver's gate hands each request to the session's [Guard]. That lets a read pass, and a write that a pattern or an earlier
// answer covers. Any other is dropped, unless the running [Call] caused it: then it is refused, or waits among the [Questions].
package writes

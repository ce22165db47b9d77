// Package version names this build.
package version

// Number is deckhand's version.
const Number = "0.1.0"

// Protocol changes whenever a client and a daemon of different builds would misread each other.
const Protocol = "2"

// Build is what a client and its daemon must agree on.
const Build = Number + "/" + Protocol

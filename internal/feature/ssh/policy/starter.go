package policy

import _ "embed" // for the starter policy

// Starter is a `security` section that lets an agent look at a Linux host and change nothing.
//
//go:embed starter.yaml
var Starter string

// Vet runs the analyzers of `go vet` on packages that it type-checks from source. For another GOOS, `go vet` would first
// compile every dependency, which takes minutes.
package main

import (
	"golang.org/x/tools/go/analysis/multichecker"
	"golang.org/x/tools/go/analysis/suite/vet"
)

func main() { multichecker.Main(vet.Suite...) }

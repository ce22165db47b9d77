package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"regexp"
	"strings"
)

var wordBoundary = regexp.MustCompile(`([a-z])([A-Z])`)

// translateConstants returns a JavaScript module that exports the constants of a Go file, with LineField as LINE_FIELD.
func translateConstants(goFile string) ([]byte, error) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, goFile, nil, 0)
	if err != nil {
		return nil, err
	}
	checked, err := new(types.Config).Check("constants", positions, []*ast.File{file}, nil)
	if err != nil {
		return nil, err
	}
	module := []byte("// Code generated from ../constants.go by scripts/bundle. DO NOT EDIT.\n\n")
	for _, name := range checked.Scope().Names() {
		declared, ok := checked.Scope().Lookup(name).(*types.Const)
		if !ok {
			return nil, fmt.Errorf("%s: %s is not a constant", goFile, name)
		}
		value, err := json.Marshal(constant.Val(declared.Val()))
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", goFile, name, err)
		}
		module = fmt.Appendf(module, "export const %s = %s;\n", strings.ToUpper(wordBoundary.ReplaceAllString(name, "${1}_$2")), value)
	}
	return module, nil
}

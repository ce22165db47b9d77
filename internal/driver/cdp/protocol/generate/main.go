// Command generate writes the Go types for the protocol messages that a list names.
//
//	generate DEFINITIONS_FOLDER LIST OUTPUT
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

// A definition is a command, an event, a type, a field or an array's item, as the protocol's JSON describes it.
type definition struct {
	ID, Name, Type, Description     string
	Ref                             string `json:"$ref"`
	Optional                        bool
	Enum                            []string
	Items                           *definition
	Parameters, Returns, Properties []definition
}

// definitions are keyed by full name, such as "Page.navigate".
type definitions struct{ commands, events, types map[string]definition }

// An entry is a line of the list.
type entry struct {
	name  string
	marks []string
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 4 {
		log.Fatal("usage: generate DEFINITIONS_FOLDER LIST OUTPUT")
	}
	if err := run(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func run(folder, listFile, output string) error {
	defined, err := readDefinitions(folder)
	if err != nil {
		return fmt.Errorf("%w; `npm ci` installs the protocol's definitions", err)
	}
	list, err := os.ReadFile(listFile)
	if err != nil {
		return err
	}
	code, err := generate(defined, parseList(string(list)))
	if err != nil {
		return fmt.Errorf("%s: %w", listFile, err)
	}
	return os.WriteFile(output, code, 0o644)
}

func readDefinitions(folder string) (definitions, error) {
	all := definitions{map[string]definition{}, map[string]definition{}, map[string]definition{}}
	for _, name := range []string{"browser_protocol.json", "js_protocol.json"} {
		data, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			return all, err
		}
		var file struct {
			Domains []struct {
				Domain                  string
				Commands, Events, Types []definition
			}
		}
		if err := json.Unmarshal(data, &file); err != nil {
			return all, fmt.Errorf("%s: %w", name, err)
		}
		for _, domain := range file.Domains {
			for _, command := range domain.Commands {
				all.commands[domain.Domain+"."+command.Name] = command
			}
			for _, event := range domain.Events {
				all.events[domain.Domain+"."+event.Name] = event
			}
			for _, typ := range domain.Types {
				all.types[domain.Domain+"."+typ.ID] = typ
			}
		}
	}
	return all, nil
}

func parseList(text string) (entries []entry) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 && !strings.HasPrefix(line, "#") {
			entries = append(entries, entry{words[0], words[1:]})
		}
	}
	return entries
}

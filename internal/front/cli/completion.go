package cli

import (
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/config"
	"github.com/deckhand/deckhand/internal/base/spelling"
	"github.com/deckhand/deckhand/internal/command"
	"github.com/deckhand/deckhand/internal/command/argv"
)

type completionParams struct {
	Shell string   `json:"shell" is:"required" enum:"bash,zsh,fish,powershell" help:"the shell"`
	Words []string `json:"words" help:"for the script's own use: the line so far, whose last word is to be completed"`
}

// The scripts only ask the program, so they never go out of date. The last word gets a leading
// colon, because PowerShell drops empty arguments.
const (
	bashScript = `_deckhand() {
  COMPREPLY=($("$1" completion bash -- "${COMP_WORDS[@]:1:COMP_CWORD-1}" ":${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _deckhand deckhand`
	zshScript = `#compdef deckhand
_deckhand() {
  local -a found
  found=(${(f)"$(${words[1]} completion zsh -- "${(@)words[2,CURRENT-1]}" ":${words[CURRENT]}")"})
  if (( $#found )); then compadd -- $found; else _files; fi
}
compdef _deckhand deckhand`
	fishScript = `complete -c deckhand -a '(deckhand completion fish -- (commandline -opc)[2..] ` +
		`:(commandline -ct | string collect -a))'`
	powershellScript = `Register-ArgumentCompleter -Native -CommandName deckhand -ScriptBlock {
  param($word, $ast, $cursor)
  $before = @($ast.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
  deckhand completion powershell '--' @before ":$word"
}`
)

func completion(registry *command.Registry, p completionParams) printed {
	if len(p.Words) == 0 {
		return map[string]printed{"bash": bashScript, "zsh": zshScript, "fish": fishScript, "powershell": powershellScript}[p.Shell]
	}
	last := len(p.Words) - 1
	partial := strings.TrimPrefix(p.Words[last], ":")
	found := slices.DeleteFunc(candidates(registry, p.Words[:last], partial), func(candidate string) bool {
		return !strings.HasPrefix(candidate, partial)
	})
	slices.Sort(found)
	return printed(strings.Join(slices.Compact(found), "\n"))
}

func candidates(registry *command.Registry, before []string, partial string) []string {
	words, _ := new(commandLine).takeGlobals(argv.Words(before), registry)
	if len(words) > 0 && words[0].Text == "help" {
		words = words[1:]
	}
	cmd, rest := argv.Find(registry, words)
	var found []string
	switch {
	case strings.HasPrefix(partial, "-"):
		found = []string{"--json", "--yaml", "--standalone", "--config", "--help"}
		for _, key := range config.Keys() {
			found = append(found, key.Flag())
		}
		if cmd != nil {
			for _, param := range cmd.Params() {
				found = append(found, "--"+spelling.Kebab(param.Name))
			}
		}
	case len(words) == 0:
		for _, cmd := range slices.Concat(registry.All(), registry.Installed()) {
			found = append(found, firstWord(cmd))
		}
	case cmd == nil:
		for _, cmd := range registry.Family(words[0].Text) {
			found = append(found, strings.TrimPrefix(cmd.Name, words[0].Text+" "))
		}
	default:
		name, _, _ := strings.Cut(cmd.Args, " ")
		if len(rest) > 0 {
			name, _, _, _ = rest[len(rest)-1].Flag()
		}
		if param := command.FindParam(cmd.Params(), strings.Trim(name, "[]")); param != nil {
			found = slices.Clone(param.Enum)
		}
	}
	return found
}

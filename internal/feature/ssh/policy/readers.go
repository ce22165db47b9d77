package policy

import (
	"fmt"
	"slices"
	"strings"
)

// A reader is the syntax of a program that reads files, as far as is needed to find them.
// Its options leave out those that follow links out of a folder (grep -R, ls -L, du -L), that take
// names from a file (--files0-from), that open the FIFOs in a folder (grep -D), and that need a value on
// some systems only (ls -I, -T, -w).
type reader struct {
	short         string // as for getopt: a colon follows a letter that takes a value
	long          string
	fileOptions   []string // their values are files
	outputOptions []string // their values are files that it writes
}

func readerNamed(name string) (reader, bool) {
	const digits = "0123456789"
	switch name {
	case "cat":
		return reader{short: "AbeEnstTuv", long: "show-all number-nonblank show-ends number squeeze-blank show-tabs show-nonprinting"}, true
	case "head":
		return reader{short: "c:n:qvz" + digits, long: "bytes= lines= quiet silent verbose zero-terminated"}, true
	case "tail":
		return reader{
			short: "c:n:s:fFqrvz" + digits, long: "bytes= lines= follow pid= quiet silent retry sleep-interval= verbose zero-terminated",
		}, true
	case "wc":
		return reader{short: "clLmw", long: "bytes chars lines max-line-length words total="}, true
	case "stat":
		return reader{short: "c:fLt", long: "dereference file-system format= printf= terse"}, true
	case "du":
		return reader{
			short: "0abB:cd:DhHklmPsSt:xX:", fileOptions: []string{"-X", "--exclude-from"},
			long: `null all apparent-size block-size= bytes total dereference-args max-depth= human-readable inodes count-links
				no-dereference separate-dirs si summarize threshold= time time-style= exclude-from= exclude= one-file-system`,
		}, true
	case "ls":
		return reader{
			short: "1aAbBcCdfFgGhHiklmnNopqQrRsStuUvxXZ",
			long: `all almost-all author escape block-size= ignore-backups color directory classify file-type format= full-time
				group-directories-first no-group human-readable si hide= inode ignore= numeric-uid-gid literal quote-name
				quoting-style= reverse recursive size sort= time= time-style= width= context`,
		}, true
	case "zgrep", "zegrep", "zfgrep":
		// A script reads these before grep does, and the two disagree about most options that take a value.
		return reader{
			short: "aA:bB:cC:e:EFGhHiIlLm:noPqsvwx",
			long: `extended-regexp fixed-strings perl-regexp ignore-case word-regexp line-regexp invert-match line-number line-buffered
				with-filename no-filename only-matching count color`,
		}, true
	case "zcat":
		return reader{short: "fq", long: "force quiet"}, true
	case "tac":
		return reader{short: "brs:", long: "before regex separator="}, true
	case "nl":
		return reader{short: "b:n:s:v:w:"}, true
	case "cut":
		return reader{
			short: "b:c:d:f:nsz", long: "bytes= characters= delimiter= fields= complement only-delimited output-delimiter= zero-terminated",
		}, true
	case "sort":
		return reader{
			short: "bcCdfghik:mMno:rRsS:t:uVz", outputOptions: []string{"-o", "--output"},
			long: `ignore-leading-blanks dictionary-order ignore-case general-numeric-sort month-sort human-numeric-sort numeric-sort
				random-sort reverse sort= version-sort check key= merge output= stable buffer-size= field-separator= parallel= unique
				zero-terminated`,
		}, true
	case "uniq":
		return reader{
			short: "cdDf:is:uw:z",
			long:  "count repeated all-repeated skip-fields= group ignore-case skip-chars= unique zero-terminated check-chars=",
		}, true
	case "grep", "egrep", "fgrep":
		return reader{
			short: "aA:bB:cC:d:e:Ef:FGhHiIlLm:noPqrsTUvwxzZ" + digits, fileOptions: []string{"-f", "--file", "--exclude-from"},
			long: `extended-regexp fixed-strings basic-regexp perl-regexp regexp= file= ignore-case no-ignore-case word-regexp
				line-regexp null-data no-messages invert-match max-count= byte-offset line-number line-buffered with-filename
				no-filename label= only-matching quiet silent binary-files= text directories= recursive include= exclude=
				exclude-from= exclude-dir= files-without-match files-with-matches count initial-tab null before-context=
				after-context= context= group-separator= no-group-separator color colour binary`,
		}, true
	}
	return reader{}, false
}

func (r reader) options() []string {
	var known []string
	for _, letter := range r.short {
		if letter == ':' {
			known[len(known)-1] += "="
		} else {
			known = append(known, "-"+string(letter))
		}
	}
	for name := range strings.FieldsSeq(r.long + " help version") {
		known = append(known, "--"+name)
	}
	return known
}

func isGrep(program string) bool { return strings.HasSuffix(program, "grep") }

func isGzip(program string) bool { return strings.HasPrefix(program, "z") }

// filesOpened lists the paths that a file-reading program would open. "." is the working directory.
func filesOpened(program string, args []string) (read, written []string, _ error) {
	syntax, isReader := readerNamed(program)
	if !isReader {
		return nil, nil, nil
	}
	// Before gzip 1.12, zgrep let a file's name of several lines write any file (CVE-2022-1271).
	if isGzip(program) && strings.Contains(strings.Join(args, ""), "\n") {
		return nil, nil, fmt.Errorf("an argument of %s may not hold a newline", program)
	}
	options, operands, err := parseOptions(syntax.options(), args)
	if err != nil {
		return nil, nil, fmt.Errorf("%w, since %s could then read files that cannot be checked; allowed: %s",
			err, program, strings.Join(syntax.options(), " "))
	}
	gave := func(names ...string) bool {
		return slices.ContainsFunc(options, func(o option) bool { return slices.Contains(names, o.name) })
	}
	if isGrep(program) && len(operands) > 0 && !gave("-e", "--regexp", "-f", "--file") {
		operands = operands[1:] // the pattern
	}
	if program == "uniq" && len(operands) > 1 {
		written = slices.Clone(operands[1:]) // they stay among the read, since GNU's uniq takes +N for an option
	}
	lists := program == "ls" || program == "du"
	walks := lists || isGrep(program) && gave("-r", "--recursive", "-d", "--directories")
	if len(operands) == 0 && walks && !gave("--help", "--version") {
		operands = []string{"."}
	}
	for _, given := range options {
		if slices.Contains(syntax.fileOptions, given.name) {
			operands = append(operands, given.value)
		}
		if slices.Contains(syntax.outputOptions, given.name) {
			written = append(written, given.value)
		}
		// On BSD, these take no option after an operand.
		if given.separate && given.afterOperand && (isGzip(program) || program == "cut" || program == "nl") && !isCount(given.value) {
			operands = append(operands, given.value)
		}
		// In `head -5c FILE`, and on BSD after an operand, what looks like a value is a file.
		if (program == "head" || program == "tail") && given.separate && !isCount(strings.Replace(given.value, ".", "", 1)) {
			operands = append(operands, given.value)
		}
	}
	if !lists {
		operands = slices.DeleteFunc(operands, func(operand string) bool { return operand == "-" }) // standard input
	}
	return operands, written, nil
}

package policy

import (
	"cmp"
	"slices"
)

// Readable is the rule for the files that may be read.
func (g *Group) Readable() PathRule { return PathRule{Rule: "path_allow", Roots: g.PathAllow} }

// Writable is the rule for the files that may be written.
func (g *Group) Writable() PathRule { return PathRule{Rule: "write_allow", Roots: g.WriteAllow} }

// JudgePath applies the rules for arguments to a path of a file tool, so that what cat may not be given cannot be downloaded either.
func (g *Group) JudgePath(file string) *Refusal { return g.deniedArgument([]string{file}) }

// JudgeFile applies what needs no connection to the request of a file tool.
func (g *Group) JudgeFile(r Request) (verdict Verdict) {
	file := r.RemotePath()
	if r.Kind == Uploads || r.Kind == Edits {
		verdict.AllowedBy, verdict.Written = "write_allow", g.Writable().For(file)
	}
	// An edit reads too: whether it matches, and its diff, tell what the file holds.
	if r.Kind != Uploads {
		verdict.AllowedBy, verdict.Files = cmp.Or(verdict.AllowedBy, "path_allow"), g.Readable().For(file)
	}
	if refusal := cmp.Or(g.JudgePath(file), verdict.withoutRoots()); refusal != nil {
		return Verdict{Refusal: refusal}
	}
	return verdict
}

// Rules lists those that have files to check.
func (c Confinement) Rules() []PathRule {
	return slices.DeleteFunc([]PathRule{c.Written, c.Files}, func(rule PathRule) bool { return rule.Paths == nil })
}

// Holds reports whether a path lies in one of the roots. Both must have their links resolved.
func Holds(roots []string, file string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return within(file, root) })
}

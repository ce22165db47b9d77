package policy

import (
	"path"
	"slices"
	"strings"
)

// A Confinement lists the paths that must prove to lie in allowed folders once the host has
// resolved their links.
type Confinement struct {
	Dir     PathRule // the working directory, if one was given
	Files   PathRule // relative paths start at the working directory
	Written PathRule // likewise
}

// A PathRule holds paths to the folders of one rule.
type PathRule struct {
	Rule         string
	Roots, Paths []string
}

// For returns the rule with these paths.
func (f PathRule) For(paths ...string) PathRule {
	f.Paths = nil
	if len(paths) > 0 {
		f.Paths = paths
	}
	return f
}

// Refuse is the refusal for a path that lies outside.
func (f PathRule) Refuse(outside string) *Refusal {
	if outside == "." && f.Rule == "path_allow" {
		return refuse(f.Rule, "with no file named, the working directory is read, and it lies outside the allowed folders: %s",
			list(f.Roots))
	}
	return refuse(f.Rule, "%.200q, with its links resolved, lies outside the allowed folders: %s", outside, list(f.Roots))
}

func (c *Confinement) confineDir(g *Group, dir string) *Refusal {
	if dir == "" {
		return nil
	}
	if !path.IsAbs(dir) {
		return refuse("working_dir_allow", "the working directory %.200q is not absolute; allowed: %s", dir, list(g.WorkingDirAllow))
	}
	c.Dir = PathRule{"working_dir_allow", g.WorkingDirAllow, []string{dir}}
	if len(g.WorkingDirAllow) == 0 {
		return c.Dir.Refuse(dir)
	}
	return nil
}

func (c *Confinement) confineFiles(g *Group, r Request) *Refusal {
	read, written, err := filesOpened(path.Base(r.Command), r.Args)
	if err != nil {
		return refuse("path_allow", "%v", err)
	}
	c.Files, c.Written = g.Readable().For(read...), g.Writable().For(written...)
	return c.withoutRoots()
}

// withoutRoots refuses the paths of a rule that allows no folder, for which the host need not be asked.
func (c Confinement) withoutRoots() *Refusal {
	for _, rule := range c.Rules() {
		if len(rule.Roots) == 0 {
			return rule.Refuse(rule.Paths[0])
		}
	}
	return nil
}

// Add takes in the paths of another command that has the same group and working directory.
func (c *Confinement) Add(other Confinement) {
	c.Dir = other.Dir
	c.Files = other.Files.For(slices.Concat(c.Files.Paths, other.Files.Paths)...)
	c.Written = other.Written.For(slices.Concat(c.Written.Paths, other.Written.Paths)...)
}

// BySpelling returns the refusal that the host will give unless a link says otherwise, or nil.
func (c Confinement) BySpelling() *Refusal {
	for _, rule := range []PathRule{c.Dir, c.Files, c.Written} {
		for _, given := range rule.Paths {
			whole := given
			if !path.IsAbs(given) && c.Dir.Paths != nil {
				whole = path.Join(c.Dir.Paths[0], given)
			}
			mayHold := func(root string) bool { return !path.IsAbs(root) || within(path.Clean(whole), path.Clean(root)) }
			if path.IsAbs(whole) && !slices.ContainsFunc(rule.Roots, mayHold) {
				return rule.Refuse(given)
			}
		}
	}
	return nil
}

func within(file, folder string) bool {
	return strings.HasPrefix(file+"/", strings.TrimSuffix(folder, "/")+"/")
}

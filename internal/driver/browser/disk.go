package browser

import "context"

// An otherDisk carries files to and from a browser that does not see our folders.
type otherDisk interface {
	// reachable returns a path by which the browser can read a file of ours.
	reachable(ctx context.Context, path string) (string, error)
	// inDownloads is a path in the folder where the browser saves files.
	inDownloads(names ...string) string
	// deliver reports a finished download only once it lies where its FilePath says.
	deliver(download Download, notify func(Download))
}

// Reachable returns paths by which the tab's browser can read these files, copying them if need be.
func (t *Tab) Reachable(ctx context.Context, paths []string) (copies []string, err error) {
	if t.disk == nil {
		return paths, nil
	}
	copies = make([]string, len(paths))
	for i, path := range paths {
		copies[i], err = t.disk.reachable(ctx, path)
		if err != nil {
			return nil, err
		}
	}
	return copies, nil
}

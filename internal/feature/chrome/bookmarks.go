package chrome

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/base/redact"
	"github.com/deckhand/deckhand/internal/base/textfmt"
	"github.com/deckhand/deckhand/internal/command"
)

// A bookmark is a chrome.bookmarks.BookmarkTreeNode. One without a URL is a folder.
type bookmark struct {
	ID, Title, URL string
	DateAdded      float64
	Children       []*bookmark

	path string // of the folder that it is, or is in
}

func (b *bookmark) members() command.Object {
	address := textfmt.Shorten(redact.Credentials(b.URL), 2000)
	return command.Members("id", b.ID, "title", redact.Credentials(b.Title), "url", address,
		"dateAdded", int64(b.DateAdded), "folderPath", b.path)
}

// below lists all that a folder holds, at any depth, and gives each its path.
func (b *bookmark) below() (all []*bookmark) {
	for _, child := range b.Children {
		child.path = b.path
		if child.URL == "" {
			child.path = strings.TrimPrefix(b.path+"/"+child.Title, "/")
		}
		all = append(append(all, child), child.below()...)
	}
	return all
}

// bookmarkTree returns the root, whose first child is the bookmarks bar.
func (j *job) bookmarkTree(ctx context.Context) (*bookmark, error) {
	if err := j.need("access to bookmarks"); err != nil {
		return nil, err
	}
	var roots []*bookmark
	if err := j.extension.API(ctx, "bookmarks.getTree", &roots); err != nil || len(roots) == 0 || len(roots[0].Children) == 0 {
		return nil, cmp.Or(err, errcode.Errorf(errcode.Unsupported, "this browser keeps no bookmarks"))
	}
	return roots[0], nil
}

// folder finds one by its id, or by a path from the top or from one of the top folders.
// If there is none, it returns the deepest that there is on the way, and the names that are missing.
func (b *bookmark) folder(path string) (deepest *bookmark, missing []string) {
	all := b.below()
	if at := slices.IndexFunc(all, func(other *bookmark) bool { return other.ID == path && other.URL == "" }); at >= 0 {
		return all[at], nil
	}
	names := slices.DeleteFunc(strings.Split(path, "/"), func(name string) bool { return strings.TrimSpace(name) == "" })
	deepest, missing = b.Children[0], names
	for _, folder := range append([]*bookmark{b}, b.Children...) {
		for i, name := range names {
			at := slices.IndexFunc(folder.Children, func(child *bookmark) bool {
				return child.URL == "" && strings.EqualFold(child.Title, strings.TrimSpace(name))
			})
			if at < 0 {
				break
			}
			folder = folder.Children[at]
			if len(names)-i-1 < len(missing) {
				deepest, missing = folder, names[i+1:]
			}
		}
	}
	return deepest, missing
}

// visible leaves out folders, and what a session that is confined to some domains may not see.
func (j *job) visible(all []*bookmark) []*bookmark {
	confined := len(j.turn.Settings().AllowedDomains) > 0
	return slices.DeleteFunc(all, func(b *bookmark) bool { return b.URL == "" || confined && j.turn.MayOpen(b.URL) != nil })
}

type bookmarkSearchParams struct {
	Query      string `json:"query" help:"words in the title or the address; with none, all"`
	MaxResults int    `json:"maxResults" min:"1" max:"10000" help:"50 by default"`
	FolderPath string `json:"folderPath" hint:"A/B, or an id" help:"only in this folder: a path such as Work/Docs, or an id"`
}

func (j *job) searchBookmarks(ctx context.Context, p bookmarkSearchParams) (result, error) {
	folder, err := j.bookmarkTree(ctx)
	if err != nil {
		return result{}, err
	}
	if p.FolderPath != "" {
		var missing []string
		folder, missing = folder.folder(p.FolderPath)
		if len(missing) > 0 {
			return result{}, errcode.Errorf(errcode.NotFound, "there is no bookmark folder %.200q", p.FolderPath)
		}
	}
	found, limit := []command.Object{}, cmp.Or(p.MaxResults, 50)
	for _, b := range j.visible(folder.below()) {
		text := strings.ToLower(b.Title + " " + b.URL)
		if !slices.ContainsFunc(strings.Fields(strings.ToLower(p.Query)), func(word string) bool { return !strings.Contains(text, word) }) {
			found = append(found, b.members())
		}
	}
	if len(found) > limit {
		j.call.Note(textfmt.Count(len(found)-limit, "more bookmark") + " would fit; raise maxResults")
		found = found[:limit]
	}
	searched := cmp.Or(folder.path, "All bookmarks")
	return succeeded("totalResults", len(found), "query", p.Query, "folderSearched", searched, "bookmarks", found), nil
}

type bookmarkAddParams struct {
	URL          string `json:"url" help:"the active tab's by default"`
	Title        string `json:"title" help:"the active tab's by default"`
	ParentID     string `json:"parentId" hint:"A/B, or an id" help:"the folder: a path or an id; the bookmarks bar by default"`
	CreateFolder bool   `json:"createFolder" help:"make the folders that are missing"`
}

func (j *job) addBookmark(ctx context.Context, p bookmarkAddParams) (result, error) {
	root, err := j.bookmarkTree(ctx)
	if err == nil && p.URL == "" {
		var active tab
		active, err = j.find(ctx, tabSelector{})
		p.URL, p.Title = active.URL, cmp.Or(p.Title, active.Title)
	}
	if err != nil {
		return result{}, err
	}
	// A bookmark that is a script would run later, as the person, on whatever page they had open.
	address, err := j.allowedAddress(p.URL)
	if err != nil {
		return result{}, err
	}
	folder, missing := root.folder(p.ParentID)
	if len(missing) > 0 && !p.CreateFolder {
		return result{}, errcode.Errorf(errcode.NotFound, "there is no bookmark folder %.200q; set createFolder to make it", p.ParentID)
	}
	for _, name := range missing {
		made := &bookmark{path: folder.path + "/" + strings.TrimSpace(name)}
		details := query{"parentId": folder.ID, "title": strings.TrimSpace(name)}
		if err := j.extension.API(ctx, "bookmarks.create", made, details); err != nil {
			return result{}, err
		}
		folder = made
	}
	added := &bookmark{path: folder.path}
	err = j.extension.API(ctx, "bookmarks.create", added, query{"parentId": folder.ID, "title": cmp.Or(p.Title, address), "url": address})
	return succeeded("bookmark", added.members(), "folderCreated", len(missing) > 0), err
}

type bookmarkDeleteParams struct {
	BookmarkID string `json:"bookmarkId" help:"the bookmark"`
	URL        string `json:"url" help:"in place of that, every bookmark of exactly this address"`
	Title      string `json:"title" help:"with url, only those whose title holds this"`
}

func (p bookmarkDeleteParams) Validate() error {
	if p.BookmarkID == "" && p.URL == "" {
		return errors.New("give bookmarkId or url")
	}
	return nil
}

func (j *job) deleteBookmarks(ctx context.Context, p bookmarkDeleteParams) (result, error) {
	root, err := j.bookmarkTree(ctx)
	if err != nil {
		return result{}, err
	}
	var deleted []command.Object
	for _, b := range j.visible(root.below()) {
		if b.ID != p.BookmarkID && (p.BookmarkID != "" || !sameAddress(b.URL, p.URL) || !strings.Contains(b.Title, p.Title)) {
			continue
		}
		if err := j.extension.API(ctx, "bookmarks.remove", nil, b.ID); err != nil {
			return result{}, withFields(err, "deletedBookmarks", deleted, "partialSuccess", deleted != nil)
		}
		deleted = append(deleted, b.members())
	}
	if deleted == nil {
		return result{}, errcode.Errorf(errcode.NotFound, "there is no such bookmark, so none was deleted; %s finds them",
			command.Mention("chrome_bookmark_search"))
	}
	return succeeded("deletedBookmarks", deleted), nil
}

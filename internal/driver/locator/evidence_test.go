package locator

import (
	"slices"
	"testing"
)

func TestChoose(t *testing.T) {
	button := func(key int, name string) candidate { return candidate{Key: key, Role: "button", Name: name} }
	with := func(c candidate, edit func(*candidate)) candidate {
		edit(&c)
		return c
	}
	inRow := func(key int, title string) candidate {
		return with(button(key, "Add"), func(c *candidate) { c.Own = []string{title} })
	}
	marked := func(key int, name string) candidate {
		return with(button(key, name), func(c *candidate) { c.TestID = "main" })
	}
	for name, c := range map[string]struct {
		wanted Description
		all    []candidate
		want   []int
	}{
		"the same name":        {Description{Role: "button", Name: "Save"}, []candidate{button(1, "Cancel"), button(2, "save:")}, []int{2}},
		"a new name, no proof": {Description{Role: "button", Name: "Save"}, []candidate{button(1, "Keep")}, nil},
		"a new name, one test id": {
			Description{Role: "button", Name: "Save order", TestID: "main"}, []candidate{marked(1, "Save my order")}, []int{1},
		},
		"its opposite": {Description{Role: "button", Name: "Follow", TestID: "main"}, []candidate{marked(1, "Unfollow")}, nil},
		"a harmful name": {Description{Role: "button", Name: "Open order", TestID: "main"}, []candidate{marked(1, "Delete order")},
			nil},
		"its row": {Description{Role: "button", Name: "Add", Within: "Oak"}, []candidate{inRow(1, "Birch"), inRow(2, "Oak")},
			[]int{2}},
		"a row that has gone": {Description{Role: "button", Name: "Add", Within: "Oak"}, []candidate{inRow(1, "Birch")}, nil},
		"twins":               {Description{Role: "button", Name: "Add"}, []candidate{button(1, "Add"), button(2, "Add")}, []int{1, 2}},
		"a dialog's before the page's": {
			Description{Role: "button", Name: "Add"},
			[]candidate{with(button(1, "Add"), func(c *candidate) { c.Blocked = true }), button(2, "Add")}, []int{2},
		},
		"a condition that fails": {
			Description{Role: "button", Name: "Add", Conditions: map[string]string{"near": "Oak"}}, []candidate{inRow(1, "Birch")}, nil,
		},
	} {
		var got []int
		for _, chosen := range c.wanted.choose(c.all) {
			got = append(got, chosen.Key)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: chose %v, want %v", name, got, c.want)
		}
	}
}

func TestADescriptionFindsItsOwnElementAmongTwins(t *testing.T) {
	row := func(key int, title string) candidate {
		texts := []string{title, "In stock"}
		return candidate{Key: key, Role: "button", Name: "Add", InRow: true, Own: texts, Item: texts, Columns: []string{"", ""}}
	}
	all := []candidate{row(1, "Alder"), row(2, "Birch"), row(3, "Oak")}
	for _, self := range all {
		description := Sighting{Key: self.Key, Candidates: all}.Describe("").Description
		if chosen := description.choose(all); len(chosen) != 1 || chosen[0].Key != self.Key {
			t.Errorf("%s chose %d elements, and not only its own", description, len(chosen))
		}
	}
}

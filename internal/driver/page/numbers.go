package page

import (
	"strings"
	"sync"
)

const (
	// The numbers of this many ended documents are still recognised, to suggest a replacement.
	rememberedDocuments = 4
	// A document that lives long forgets what it no longer shows once it has this many numbers.
	mostNumbers = 20000
)

// Numbers hands out the numbers of one session, and never one twice. The zero value is ready to use.
type Numbers struct {
	mu        sync.Mutex
	last      int
	byNumber  map[int]line
	byElement map[*document]map[int]int
	retired   []*document
}

// of gives a control its number when it is first shown, so that numbers stay short.
func (n *Numbers) of(l line) int {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.byNumber == nil {
		n.byNumber, n.byElement = map[int]line{}, map[*document]map[int]int{}
	}
	numbers := n.byElement[l.doc]
	if numbers == nil {
		numbers = map[int]int{}
		if n.byElement[l.doc] = numbers; l.doc.life.Err() != nil {
			n.retired = append(n.retired, l.doc)
		}
	}
	if numbers[l.id] == 0 {
		n.last++
		numbers[l.id] = n.last
	}
	number := numbers[l.id]
	if n.byNumber[number].text != l.text {
		// A copy, or the number would keep the text of a whole snapshot alive.
		n.byNumber[number] = line{element: l.element, text: strings.Clone(l.text)}
	}
	return number
}

// lookup returns the line that had a number, and whether the number was ever given out.
func (n *Numbers) lookup(number int) (l line, issued bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.byNumber[number], number > 0 && number <= n.last
}

func (n *Numbers) retire(d *document) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.byElement[d] != nil {
		n.retired = append(n.retired, d)
	}
	for ; len(n.retired) > rememberedDocuments; n.retired = n.retired[1:] {
		for _, number := range n.byElement[n.retired[0]] {
			delete(n.byNumber, number)
		}
		delete(n.byElement, n.retired[0])
	}
}

func (n *Numbers) prune(v *view) {
	n.mu.Lock()
	defer n.mu.Unlock()
	numbers := n.byElement[v.doc]
	if len(numbers) < mostNumbers+len(v.lines) {
		return
	}
	shown := map[element]bool{}
	for _, l := range v.lines {
		shown[l.element] = true
	}
	for id, number := range numbers {
		if !shown[element{v.doc, id}] {
			delete(numbers, id)
			delete(n.byNumber, number)
		}
	}
}

package office

import (
	"encoding/xml"
	"strconv"
	"strings"
)

const (
	listLevels = 9
	// maxCounter keeps a letter's or a Roman numeral's text short.
	maxCounter = 3999
	maxMarker  = 100
)

type listLevel struct {
	format, pattern string
	start, count    int
}

type list [listLevels]listLevel

// numbering counts the items of a document's lists, since clauses are cited by numbers that the text does not hold.
type numbering struct {
	lists map[string]*list
}

func (p *Package) numbering(part string) (*numbering, error) {
	n, abstract := &numbering{lists: map[string]*list{}}, map[string]*list{}
	current, id, level := &list{}, "", 0
	err := p.eachElement(part, func(_ []string, element xml.StartElement) {
		value := attribute(element, "val")
		switch element.Name.Local {
		case "abstractNum":
			current = &list{}
			abstract[attribute(element, "abstractNumId")] = current
		case "num":
			id = attribute(element, "numId")
		case "abstractNumId":
			n.lists[id] = abstract[value]
		case "lvlOverride": // a list that starts again counts by itself
			if shared := n.lists[id]; shared != nil {
				current = new(*shared)
				n.lists[id] = current
			}
			fallthrough
		case "lvl":
			level, _ = strconv.Atoi(attribute(element, "ilvl"))
			level = min(max(level, 0), listLevels-1)
		case "start", "startOverride":
			current[level].start, _ = strconv.Atoi(value)
		case "numFmt":
			current[level].format = value
		case "lvlText":
			current[level].pattern = value
		}
	})
	return n, err
}

// next returns the marker of a list's next item, with a space after it, or "" for a paragraph that is in no list.
func (n *numbering) next(id string, level int) string {
	levels := n.lists[id]
	if levels == nil || levels[level].format == "none" || levels[level].pattern == "" || len(levels[level].pattern) > maxMarker {
		return ""
	}
	levels[level].count++
	for deeper := level + 1; deeper < listLevels; deeper++ {
		levels[deeper].count = 0
	}
	if levels[level].format == "bullet" {
		return strings.Repeat("  ", level) + "- "
	}
	marker := levels[level].pattern
	for i, outer := range levels[:level+1] {
		marker = strings.ReplaceAll(marker, "%"+strconv.Itoa(i+1), counter(outer.start+max(outer.count, 1)-1, outer.format))
	}
	return marker + " "
}

func counter(number int, format string) (text string) {
	switch {
	case number < 1 || number > maxCounter:
		return strconv.Itoa(number)
	case strings.HasSuffix(format, "Letter"):
		text = strings.Repeat(string(rune('a'+(number-1)%26)), (number-1)/26+1)
	case strings.HasSuffix(format, "Roman"):
		numerals := strings.Fields("m cm d cd c xc l xl x ix v iv i")
		for i, value := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
			text, number = text+strings.Repeat(numerals[i], number/value), number%value
		}
	default:
		return strconv.Itoa(number)
	}
	if strings.HasPrefix(format, "upper") {
		return strings.ToUpper(text)
	}
	return text
}

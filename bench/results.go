package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

type cell struct{ row, tool string }

// results holds every sample, and the rows in the order in which they came.
type results struct {
	rows    []string
	samples map[cell][]float64
	// texts become samples once their tokens have been counted.
	texts     []string
	textCells []cell
}

func (r *results) addRow(row string) {
	if !slices.Contains(r.rows, row) {
		r.rows = append(r.rows, row)
	}
}

func (r *results) add(row, tool string, value float64) {
	r.addRow(row)
	r.samples[cell{row, tool}] = append(r.samples[cell{row, tool}], value)
}

func (r *results) addText(row, tool, text string) {
	r.addRow(row)
	r.texts, r.textCells = append(r.texts, text), append(r.textCells, cell{row, tool})
}

func (r *results) countTokens(folder string) error {
	const script = `import { getEncoding } from 'js-tiktoken'; import { json } from 'node:stream/consumers';
		const encoding = getEncoding('o200k_base');
		console.log(JSON.stringify((await json(process.stdin)).map(text => encoding.encode(text, 'all').length)));`
	input, _ := json.Marshal(r.texts) // strings always can be
	node := exec.Command("node", "--input-type=module", "-e", script)
	node.Dir, node.Stdin, node.Stderr = folder, strings.NewReader(string(input)), os.Stderr
	output, err := node.Output()
	var counts []float64
	if err == nil {
		err = json.Unmarshal(output, &counts)
	}
	for i, count := range counts {
		r.add(r.textCells[i].row, r.textCells[i].tool, count)
	}
	return err
}

// table is Markdown, with the median in each cell.
func (r *results) table(tools []tool) string {
	lines := []string{"| |", "|---|"}
	for _, t := range tools {
		lines[0], lines[1] = lines[0]+" "+t.name+" |", lines[1]+"---|"
	}
	for _, row := range r.rows {
		line := "| " + row + " |"
		for _, t := range tools {
			line += " " + median(r.samples[cell{row, t.name}]) + " |"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func median(samples []float64) string {
	if samples == nil {
		return "-"
	}
	slices.Sort(samples)
	value := (samples[len(samples)/2] + samples[(len(samples)-1)/2]) / 2
	if value < 10 {
		return fmt.Sprintf("%.1f", value)
	}
	return fmt.Sprintf("%.0f", value)
}

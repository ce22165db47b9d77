package testkit

import (
	"fmt"
	"strings"
)

// PDF makes a file with one line of text on each page.
func PDF(pages ...string) string {
	streams := make([]string, len(pages))
	for i, text := range pages {
		content := "BT /F 18 Tf 40 700 Td (" + text + ") Tj ET"
		streams[i] = fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content)
	}
	return PDFOfStreams(streams...)
}

// PDFOfStreams makes a file whose pages have those stream objects as their content.
func PDFOfStreams(streams ...string) string {
	objects, kids := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"}, ""
	for _, stream := range streams {
		number := len(objects) + 1
		kids += fmt.Sprintf("%d 0 R ", number)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents %d 0 R/Resources<</Font<</F 3 0 R>>>>>>", number+1), stream)
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Kids[%s]/Count %d>>", kids, len(streams))
	var body, index strings.Builder
	body.WriteString("%PDF-1.4\n")
	for i, object := range objects {
		fmt.Fprintf(&index, "%010d 00000 n \n", body.Len())
		fmt.Fprintf(&body, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 %d\n0000000000 65535 f \n%strailer<</Size %[2]d/Root 1 0 R>>\nstartxref\n%[4]d\n%%%%EOF\n",
		body.String(), len(objects)+1, index.String(), body.Len())
}

package mcp

import (
	"context"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// bulkSize is where encoding a result begins to take a noticeable part of a call.
const bulkSize = 8 << 10

// A bulkResult is on the wire what an [sdk.CallToolResult] is. That type and its contents each marshal
// themselves, and encoding/json scans the output of each again, at about 10 ms a megabyte.
type bulkResult struct {
	sdk.ResultBase
	Content    []bulkContent `json:"content"`
	IsError    bool          `json:"isError,omitempty"`
	ResultType string        `json:"resultType,omitempty"`
}

type bulkContent struct {
	Type     string  `json:"type"`
	Text     *string `json:"text,omitempty"`
	MIMEType string  `json:"mimeType,omitempty"`
	Data     []byte  `json:"data,omitempty"`
}

// encodeBulkOnce must be the outermost middleware, since the others expect the SDK's types.
func encodeBulkOnce(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if called, is := result.(*sdk.CallToolResult); is && err == nil && !called.NeedsInput() {
			if bulk := bulkOf(called); bulk != nil {
				return bulk, nil
			}
		}
		return result, err
	}
}

// bulkOf returns nil for a result that is better left as it is.
func bulkOf(result *sdk.CallToolResult) *bulkResult {
	var contents []bulkContent
	size := 0
	for _, content := range result.Content {
		switch content := content.(type) {
		case *sdk.TextContent:
			contents = append(contents, bulkContent{Type: "text", Text: &content.Text})
			size += len(content.Text)
		case *sdk.ImageContent:
			contents = append(contents, bulkContent{Type: "image", MIMEType: content.MIMEType, Data: content.Data})
			size += len(content.Data)
		default:
			return nil
		}
	}
	if size < bulkSize {
		return nil
	}
	// The SDK keeps resultType to itself, and shows it only in JSON.
	shell, bulk := *result, &bulkResult{}
	shell.Content = nil
	if encoded, err := json.Marshal(&shell); err != nil || json.Unmarshal(encoded, bulk) != nil {
		return nil
	}
	bulk.Content = contents
	return bulk
}

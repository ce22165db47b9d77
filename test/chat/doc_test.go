// These tests cover the chat and the visual editor. `make test` plays tapes of what the real engines said.
// `make test-all` runs the engines that package.json pins against a mock model, each in a throwaway home.
// After changing a version there, record the tapes again:
//
//	go test -tags slow ./test/chat -run TestReal -record
package chat_test

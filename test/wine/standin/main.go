//go:build wine && windows

// Standin takes the place of a browser under Wine. It passes its arguments and its debugging pipes on to the address
// in the file "bridge" beside it, where the test runs a Linux Chromium.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"path/filepath"
)

func main() {
	var in, out uintptr
	for _, arg := range os.Args {
		_, _ = fmt.Sscanf(arg, "--remote-debugging-io-pipes=%d,%d", &in, &out) // only one matches
	}
	self, _ := os.Executable()
	address, err := os.ReadFile(filepath.Join(filepath.Dir(self), "bridge"))
	if err != nil {
		log.Fatal(err)
	}
	conn, err := net.Dial("tcp", string(address))
	if err != nil {
		log.Fatal(err)
	}
	if err := json.NewEncoder(conn).Encode(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
	go func() {
		_, _ = io.Copy(conn, os.NewFile(in, "commands"))
		_ = conn.(*net.TCPConn).CloseWrite()
	}()
	_, _ = io.Copy(os.NewFile(out, "answers"), conn)
}

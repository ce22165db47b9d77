//go:build slow && windows

package systems_test

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"unsafe"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sys/windows"

	"github.com/deckhand/deckhand/internal/base/process"
	"github.com/deckhand/deckhand/internal/testkit"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startInJob has an MCP server start the daemon from inside a job that kills its members when it is closed.
func startInJob(t *testing.T, user *testkit.User, limit uint32) (server *exec.Cmd, job windows.Handle) {
	job, err := windows.CreateJobObject(nil, nil)
	must(t, err)
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | limit
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	must(t, err)
	server = user.Command("mcp", "--tools", "flows")
	agent := testkit.Connect(t, &sdk.CommandTransport{Command: server}, nil)
	testkit.Contains(t, user.Run("daemon", "status"), "not running")
	must(t, server.Process.WithHandle(func(handle uintptr) { must(t, windows.AssignProcessToJobObject(job, windows.Handle(handle))) }))
	agent.Call("flow_list", nil)
	return server, job
}

func TestTheDaemonOutlivesItsClientsJob(t *testing.T) {
	user := newUser(t)
	server, job := startInJob(t, user, windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK)
	must(t, windows.CloseHandle(job))
	testkit.Eventually(t, "the job has killed the client", func() bool { return !process.IsAlive(server.Process.Pid) })
	testkit.Contains(t, user.Run("daemon", "status"), "is running")
}

func TestTheDaemonStartsInAJobThatItMayNotLeaveAndIsNoChildOfItsClient(t *testing.T) {
	user := newUser(t)
	server, job := startInJob(t, user, 0)
	daemon, err := windows.OpenProcess(windows.PROCESS_QUERY_INFORMATION, false, uint32(user.DaemonPID()))
	must(t, err)
	var info windows.PROCESS_BASIC_INFORMATION
	must(t, windows.NtQueryInformationProcess(daemon, windows.ProcessBasicInformation,
		unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil))
	if parent := int(info.InheritedFromUniqueProcessId); parent == server.Process.Pid {
		t.Error("taskkill /T on the client would reach the daemon")
	}
	user.Run("daemon", "stop")
	must(t, errors.Join(windows.CloseHandle(daemon), windows.CloseHandle(job)))
}

func TestABatchFileInAFolderWithASpaceGetsItsArguments(t *testing.T) {
	user := newUser(t)
	script := user.Write("npm shim.cmd", fmt.Sprintf("@\"%s\" %%*\r\n", testkit.Binary()))
	// No space follows a quote, since Go, unlike Node, takes a doubled quote for the end of the quoting too.
	for _, value := range []string{`Ann ^ Lee & "Co"`, `C:\a b\`, "%PATH%"} {
		cmd := process.Command(script, "config", "set", "user_agent", value)
		cmd.Env = user.Env
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", value, err, output)
		}
		if got := user.Run("config", "get", "user_agent"); strings.TrimSpace(got) != value {
			t.Errorf("%s arrived as %s", value, got)
		}
	}
}

//go:build unix

package sshcmd_test

import (
	"crypto/rand"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"

	"github.com/deckhand/deckhand/internal/feature/ssh/sshtest"
	"github.com/deckhand/deckhand/internal/testkit"
)

// BenchmarkWarmEcho times exec_command from the MCP client to the host and back, against a bare
// session on the same server. The two take turns, so that both meet the same load.
func BenchmarkWarmEcho(b *testing.B) {
	for _, way := range []string{"daemon", "standalone"} {
		b.Run(way, func(b *testing.B) {
			f := newFixture(b).allow("allowlist_exact: [echo], rate_limit_per_min: 1000000")
			if way == "standalone" {
				f.agent = f.user.Agent("--tools", "ssh", "--standalone")
			}
			client, err := ssh.Dial("tcp", f.Addr, &ssh.ClientConfig{
				User: f.User, Auth: []ssh.AuthMethod{ssh.PublicKeys(f.Key)},
				HostKeyCallback: ssh.FixedHostKey(f.HostKey.PublicKey()), HostKeyAlgorithms: []string{ssh.KeyAlgoED25519},
			})
			sshtest.Must(b, err)
			defer client.Close()
			bare := func() {
				session, err := client.NewSession()
				sshtest.Must(b, err)
				defer session.Close()
				if out, err := session.Output("echo hi"); err != nil || string(out) != "hi\n" {
					b.Fatalf("echo gave %q, %v", out, err)
				}
			}
			ours := func() { f.prints("hi\n", line("echo", "hi")) }
			bare()
			ours()

			var bareTimes, ourTimes []float64
			for b.Loop() {
				bareTimes, ourTimes = append(bareTimes, milliseconds(bare)), append(ourTimes, milliseconds(ours))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(testkit.Median(bareTimes), "bare-ms")
			b.ReportMetric(testkit.Median(ourTimes), "deckhand-ms")
			b.ReportMetric(testkit.Median(ourTimes)/testkit.Median(bareTimes), "x-bare")
		})
	}
}

func milliseconds(run func()) float64 {
	began := time.Now()
	run()
	return time.Since(began).Seconds() * 1000
}

// BenchmarkTransfer times a 200 MB copy each way from the command line, login included, against OpenSSH's sftp.
func BenchmarkTransfer(b *testing.B) {
	f := newFixture(b).rules("write_allow: [$DIR]")
	local, remote := f.user.Write("big", ""), f.Path("big")
	file, err := os.Create(local)
	sshtest.Must(b, err)
	_, err = io.CopyN(file, rand.Reader, 200<<20)
	sshtest.Must(b, errors.Join(err, file.Close(), os.Link(local, remote)))
	host, port, _ := net.SplitHostPort(f.Addr)
	for verb, paths := range map[string][2]string{"put": {local, remote + ".copy"}, "get": {remote, local + ".copy"}} {
		b.Run(verb, func(b *testing.B) {
			timed := func(cmd *exec.Cmd) float64 {
				took := milliseconds(func() { sshtest.Must(b, cmd.Run()) })
				sshtest.Must(b, os.Remove(paths[1]))
				return took
			}
			var theirs, ours []float64
			var peak int64
			for b.Loop() {
				sftp := exec.Command("sftp", "-F", "none", "-b", "-", "-i", f.Key.Path, "-o", "IdentitiesOnly=yes",
					"-o", "UserKnownHostsFile="+f.KnownHosts, "-P", port, f.User+"@"+host)
				sftp.Stdin = strings.NewReader(verb + " " + paths[0] + " " + paths[1])
				deckhand := f.user.Command("--standalone", "ssh", verb, "web", paths[0], paths[1])
				theirs, ours = append(theirs, timed(sftp)), append(ours, timed(deckhand))
				peak = max(peak, deckhand.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(testkit.Median(theirs), "sftp-ms")
			b.ReportMetric(testkit.Median(ours), "deckhand-ms")
			b.ReportMetric(testkit.Median(ours)/testkit.Median(theirs), "x-sftp")
			b.ReportMetric(float64(peak)/1024, "peak-MB") // on Linux, which counts in KB
		})
	}
}

//go:build unix

package sshcmd_test

import (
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

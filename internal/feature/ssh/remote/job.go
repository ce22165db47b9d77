package remote

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/deckhand/deckhand/internal/base/errcode"
	"github.com/deckhand/deckhand/internal/feature/ssh/shell"
)

// A job runs on the host with no connection. Its folder there holds:
//
//	log      a line with the offset of the first byte that is kept, and then stdout and stderr
//	exit     the exit code, once there is one
//	stopped  empty; there if the job was stopped
//
// A collector copies the output into the log, and ends after the last process that could write any. So a job
// runs for as long as its collector does. That is found by its arguments, since a process id may be reused.

// JobLogBytes is how much of a job's newest output is always kept. The log is cut when it reaches twice that.
const JobLogBytes = 2 << 20

const jobStopGrace = 3 * time.Second

// The states of a job.
const (
	JobRunning = "running"
	JobExited  = "exited"
	JobStopped = "stopped"
	JobLost    = "lost" // it ended with no exit code, as at a reboot, or its folder is gone
)

// JobStatus is what the host knows of a job.
type JobStatus struct {
	State    string
	ExitCode *int
}

const jobFunctions = `dh_jobs=$HOME/.deckhand-jobs
dh_all=$(command -p ps -A -o pid= -o pgid= -o args=) || { echo "jobs need a ps that takes -A and -o" >&4; exit 1; }
dh_collector() {
	printf '%s\n' "$dh_all" |
		command -p awk -v mark="deckhand-job-$1;" '$3 == "/bin/sh" && $5 == ":" && $6 == mark { print $1, $2 }'
}
dh_state() {
	dh_is=lost; dh_code=; [ ! -s "$dh_jobs/$1/exit" ] || read -r dh_code <"$dh_jobs/$1/exit"
	[ -z "$dh_code" ] || dh_is=exited
	[ ! -e "$dh_jobs/$1/stopped" ] || dh_is=stopped
	case $dh_all in *"deckhand-job-$1;"*) [ -z "$(dh_collector "$1")" ] || dh_is=running;; esac
	echo "$1 $dh_is $dh_code"
}
`

// collector closes the channel's stdout once ps can see it, which is what lets the start return. dd writes each
// read at once, where head would buffer. If the disk is full, it drains the rest so that the job goes on.
const collector = `trap '' TERM; exec >/dev/null; cd "$1" || exit; PATH=$PATH:/usr/bin:/bin; keep=$2; first=0; size=0
while dd bs=65536 count=16 >>log; do
	now=$(($(wc -c <log) - ${#first} - 1))
	[ $now -gt $size ] || exit
	size=$now
	if [ $size -ge $((2 * keep)) ]; then
		first=$((first + size - keep)); size=$keep
		{ echo $first; tail -c $keep log; } >next && mv -f next log || break
	fi
done
: >incomplete; cat`

// AsJob returns a command that starts c in the background, after the same checks. id must be a plain word.
func (c Command) AsJob(id string) Command {
	setUp, pipeline, cleanUp := c.pipeline()
	c.Script = jobFunctions + "dh_job=$dh_jobs/" + id + `
(umask 077; command -p mkdir -p "$dh_job" && echo 0 >"$dh_job/log") 2>&4 || exit
{ exec 4>&-
` + setUp + `trap : TERM; (exec 2>&1; ` + pipeline + `)
echo $? >"$dh_job/exit"; ` + cleanUp + `} |
(umask 077; exec /bin/sh -c ` + shell.Quote(": deckhand-job-"+id+"; "+collector) + ` sh "$dh_job" ` + strconv.Itoa(JobLogBytes) + ` 4>&-) &`
	return c
}

// JobStatusScript prints what [ParseJobStatuses] reads.
func JobStatusScript(ids ...string) string {
	return jobFunctions + "for dh_id in " + shell.QuoteAll(ids) + `; do dh_state "$dh_id"; done`
}

// ParseJobStatuses returns the statuses by id.
func ParseJobStatuses(output string) map[string]JobStatus {
	statuses := map[string]JobStatus{}
	for line := range strings.Lines(output) {
		var id string
		var status JobStatus
		var code int
		if n, _ := fmt.Sscan(line, &id, &status.State, &code); n == 3 {
			status.ExitCode = &code
		}
		statuses[id] = status
	}
	return statuses
}

// RemoveJobsScript deletes the folders of jobs that have ended.
func RemoveJobsScript(ids ...string) string {
	return `cd "$HOME/.deckhand-jobs" || exit 0; command -p rm -rf -- ` + shell.QuoteAll(ids)
}

// A JobLog is a part of a job's output.
type JobLog struct {
	JobStatus
	Window
	First      int64 // the offset of the oldest byte that is kept
	Incomplete bool  // the host could not store some of the output
}

// JobLogScript prints what [ParseJobLog] reads: up to length bytes from offset, which counts from the end if it is negative,
// and margin more on each side. The state is read first, so that the log of a job that has ended is whole.
// The log is opened twice, to measure and to read it, and again if it was cut in between.
func JobLogScript(id string, offset, length, margin int64) string {
	return jobFunctions + fmt.Sprintf("dh_id=%s; from=%d; length=%d; margin=%d\n", shell.Quote(id), offset, length, margin) + `
dh_state "$dh_id"
cd "$dh_jobs/$dh_id" && [ -s log ] || { echo 0 0 0 1; exit; }
while exec 5<log 6<log; read -r first <&5; read -r second <&6; [ "$first" != "$second" ]; do :; done
case $first in ''|*[!0-9]*) echo 0 0 0 1; exit;; esac
end=$((first + $(command -p wc -c <&6)))
[ $from -ge 0 ] || from=$((end + from))
[ $from -ge $first ] || from=$first
[ $from -le $end ] || from=$end
start=$((from - margin)); [ $start -ge $first ] || start=$first
[ -e incomplete ] && incomplete=1 || incomplete=0
echo $first $start $end $incomplete
command -p tail -c +$((start - first + 1)) <&5 | command -p head -c $((from - start + length + margin))`
}

// ParseJobLog reads the output of [JobLogScript].
func ParseJobLog(id, output string) (log JobLog, _ error) {
	lines := strings.SplitN(output, "\n", 3)
	if len(lines) == 3 {
		if _, err := fmt.Sscan(lines[1], &log.First, &log.Start, &log.Size, &log.Incomplete); err == nil && log.Start <= log.Size {
			log.JobStatus = ParseJobStatuses(lines[0])[id]
			log.Data = lines[2][:min(int64(len(lines[2])), log.Size-log.Start)]
			return log, nil
		}
	}
	return log, errcode.Errorf(errcode.SSHSession, "the host's answer about the job cannot be read: %.100q", output)
}

// HoldBack leaves out the start of a character or of a secret whose rest a running job has yet to write.
func (l *JobLog) HoldBack(secrets []string) {
	if l.State == JobRunning && l.Start+int64(len(l.Data)) == l.Size {
		l.Data = l.Data[:(&output{secrets: secrets}).cut(l.Data, len(l.Data))]
		l.Size = l.Start + int64(len(l.Data))
	}
}

// StopJobScript prints what [ParseJobStop] reads. The collector is spared, so that it keeps the job's last words.
func StopJobScript(id string, sudo Sudo) string {
	return jobFunctions + "dh_id=" + shell.Quote(id) + `
dh_collectors() { dh_all=$(command -p ps -A -o pid= -o pgid= -o args=); [ -n "$(dh_collector "$dh_id")" ]; }
set -- $(dh_collector "$dh_id")
if [ "${2:-0}" -gt 1 ]; then
dh_group=$2; dh_spared=$(dh_collector "$dh_id" | command -p awk '{ printf "%s ", $1 }'); : >"$dh_jobs/$dh_id/stopped"
` + stopScript(sudo, jobStopGrace) + `
dh_ticks=20; while dh_collectors && [ $dh_ticks -gt 0 ]; do command -p sleep 0.05; dh_ticks=$((dh_ticks - 1)); done
if [ -n "$dh_pids" ] || [ -n "$(dh_collector "$dh_id")" ]; then command -p rm -f "$dh_jobs/$dh_id/stopped"; fi
else echo "left "; fi
dh_state "$dh_id"`
}

// ParseJobStop returns the job's status, and an error if it still runs.
func ParseJobStop(id, output string, sudo Sudo) (JobStatus, error) {
	left, rest, _ := strings.Cut(output, "\n")
	status := ParseJobStatuses(rest)[id]
	if pids, _ := survivors(left); len(pids) > 0 {
		return status, errcode.Errorf(errcode.SSHSession, "the job was not stopped: %s", stillRuns(pids, sudo))
	}
	if status.State == JobRunning || status.State == "" {
		return status, errcode.Errorf(errcode.SSHSession,
			"the job was signalled, but it still runs: a process that left its group, or that ps does not show, holds its output")
	}
	return status, nil
}

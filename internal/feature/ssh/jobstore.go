package ssh

import (
	"slices"
	"time"

	"github.com/deckhand/deckhand/internal/base/store"
)

const (
	jobsFile        = "ssh-jobs"
	jobsFileVersion = 1
)

// A Job is a command that was started in the background. Its output and its state are on the host.
type Job struct {
	ID     string `json:"id"`
	HostID string `json:"host_id"`
	// Account is user@address, since two config files can give one id to different hosts.
	Account   string    `json:"account"`
	Line      string    `json:"command_line"` // masked
	Elevated  bool      `json:"elevated,omitempty"`
	StartedAt time.Time `json:"started_at"`
	// Private marks a job that a person started under an approval. The policy does not let an agent see its output.
	Private bool `json:"private,omitempty"`
}

// A jobStore is the jobs that were started from one home, oldest first. No other process on a host can be read or stopped.
type jobStore struct{ home store.Home }

type jobList struct {
	Version int   `json:"version"`
	Jobs    []Job `json:"jobs"`
}

func (s jobStore) list() ([]Job, error) {
	var stored jobList
	_, err := store.ReadJSON(s.home.Path(jobsFile+".json"), jobsFileVersion, &stored)
	return stored.Jobs, err
}

// on lists the jobs of one host.
func (s jobStore) on(t target) ([]Job, error) {
	jobs, err := s.list()
	return slices.DeleteFunc(jobs, func(job Job) bool { return job.HostID != t.ID || job.Account != t.account() }), err
}

func (s jobStore) edit(change func([]Job) []Job) error {
	return s.home.Locked(jobsFile, func() error {
		jobs, err := s.list()
		if err != nil {
			return err
		}
		return store.WriteJSON(s.home.Path(jobsFile+".json"), jobList{jobsFileVersion, change(jobs)})
	})
}

func (s jobStore) add(job Job) error {
	return s.edit(func(all []Job) []Job { return append(all, job) })
}

func (s jobStore) remove(ids ...string) error {
	return s.edit(func(all []Job) []Job {
		return slices.DeleteFunc(all, func(job Job) bool { return slices.Contains(ids, job.ID) })
	})
}

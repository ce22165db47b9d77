package ui

import (
	"crypto/rand"
	"crypto/sha256"
	"maps"
	"sync"
	"time"

	"github.com/deckhand/deckhand/internal/command"
)

const codeTTL = 5 * time.Minute

// keys holds the codes of links, and the tokens that they were traded for. They are kept as digests,
// so that the time of a look-up tells nothing, and only in memory.
type keys struct {
	mu     sync.Mutex
	grants map[[sha256.Size]byte]grant
}

type grant struct {
	person  command.Client
	expires time.Time // zero for a token
}

func (k *keys) issueCode(person command.Client) string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.add(grant{person, time.Now().Add(codeTTL)})
}

func (k *keys) add(granted grant) string {
	if k.grants == nil {
		k.grants = map[[sha256.Size]byte]grant{}
	}
	key := rand.Text()
	k.grants[sha256.Sum256([]byte(key))] = granted
	return key
}

// redeem takes a code, once, or a token. It returns the token for the page's next visit.
func (k *keys) redeem(key string) (person command.Client, token string, ok bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.expire()
	digest := sha256.Sum256([]byte(key))
	granted, ok := k.grants[digest]
	if !ok || granted.expires.IsZero() {
		return granted.person, key, ok
	}
	delete(k.grants, digest)
	return granted.person, k.add(grant{person: granted.person}), true
}

func (k *keys) expire() {
	maps.DeleteFunc(k.grants, func(_ [sha256.Size]byte, g grant) bool { return !g.expires.IsZero() && time.Now().After(g.expires) })
}

func (k *keys) awaitsVisit() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.expire()
	for _, granted := range k.grants {
		if !granted.expires.IsZero() {
			return true
		}
	}
	return false
}

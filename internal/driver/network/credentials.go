package network

import (
	"context"
	"slices"
	"strings"

	"github.com/deckhand/deckhand/internal/driver/cdp"
	"github.com/deckhand/deckhand/internal/driver/cdp/protocol"
	"github.com/deckhand/deckhand/internal/driver/page"
)

// Unanswered is the failure of a document whose HTTP authentication challenge got no answer that the site accepts.
const Unanswered = "net::ERR_INVALID_AUTH_CREDENTIALS"

const maxAnswered = 200

// Credentials are what the requests to certain domains get. A page that is open follows a change of domains after [Monitor.Reroute].
type Credentials interface {
	// HeaderDomains and LoginDomains include their subdomains. They must not wait.
	HeaderDomains() []string
	LoginDomains() []string
	Headers(ctx context.Context, address string) ([]Header, error)
	// Login answers a Basic or Digest challenge, unless found is false.
	Login(ctx context.Context, address string) (user, password string, found bool)
	// Explain says what to do about a challenge that is still [Unanswered].
	Explain(address string) error
}

func (t *Traffic) credentialDomains() (headers, logins []string) {
	if t.Credentials == nil {
		return nil, nil
	}
	return t.Credentials.HeaderDomains(), t.Credentials.LoginDomains()
}

func (m *Monitor) onChallenge(session *cdp.Session, e protocol.FetchAuthRequired) {
	// The tab's own page is left to end as Unanswered, which is how the challenge is known.
	t, isPage := m.Traffic, e.ResourceType == "Document" && e.FrameID == m.page.MainFrame().ID
	answer := func(user, password string, found bool) {
		response := protocol.FetchAuthChallengeResponse{Response: "Default"}
		if found {
			response = protocol.FetchAuthChallengeResponse{Response: "ProvideCredentials", Username: user, Password: password}
		} else if !isPage && m.DismissesPrompts() {
			response.Response = "CancelAuth"
		}
		protocol.FetchContinueWithAuth{RequestID: e.RequestID, AuthChallengeResponse: response}.Send(session)
	}
	scheme := strings.ToLower(e.AuthChallenge.Scheme)
	switch {
	case e.AuthChallenge.Source == "Proxy":
		answer(t.ProxyUser, t.ProxyPassword, t.ProxyUser != "")
	case t.Credentials == nil || scheme != "basic" && scheme != "digest" || !t.isFirstChallenge(e.RequestID+e.AuthChallenge.Origin):
		answer("", "", false)
	default:
		go func() {
			ctx, cancel := context.WithTimeout(context.Background(), page.NavigationTimeout)
			defer cancel()
			answer(t.Credentials.Login(ctx, e.AuthChallenge.Origin))
		}()
	}
}

// isFirstChallenge keeps a wrong password from being tried again and again, which could lock the account.
func (t *Traffic) isFirstChallenge(request string) bool {
	t.rulesMu.Lock()
	defer t.rulesMu.Unlock()
	if slices.Contains(t.answered, request) {
		return false
	}
	t.answered = append(t.answered[max(len(t.answered)-maxAnswered, 0):], request)
	return true
}

// withHeaders returns all of a request's headers, with the domain's own in place of any of the same name.
func (r Paused) withHeaders(ctx context.Context, headers []Header) ([]Header, error) {
	added, err := r.traffic.Credentials.Headers(ctx, r.URL)
	if headers == nil {
		for name, value := range r.Headers {
			headers = append(headers, Header{Name: name, Value: value})
		}
	}
	isReplaced := func(header Header) bool {
		return slices.ContainsFunc(added, func(other Header) bool { return strings.EqualFold(header.Name, other.Name) })
	}
	return append(slices.DeleteFunc(slices.Clone(headers), isReplaced), added...), err
}

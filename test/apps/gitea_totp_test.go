//go:build slow

package apps_test

import (
	"regexp"
	"testing"
	"time"

	"github.com/deckhand/deckhand/internal/testkit"
)

// awaitNextCode is needed since a site takes each code only once.
func awaitNextCode() {
	const period = 30 * time.Second
	time.Sleep(time.Until(time.Now().Truncate(period).Add(period)))
}

func TestGiteaWithTwoFactors(t *testing.T) {
	g, user := startGitea(t), testkit.NewUser(t)
	user.Run("secret", "set", "gitea", password, "--domain", "127.0.0.1")
	enrolment := user.Run("--isolated", "goto "+g.url+"/user/sign_up && "+
		"fill Username ann 'Email Address' ann@example.test Password secret:gitea 'Confirm Password' secret:gitea --submit && "+
		"goto "+g.url+"/user/settings/security/two_factor/enroll && text")
	seed := regexp.MustCompile(`\b[A-Z2-7]{32,}\b`).FindString(enrolment)
	user.Run("secret", "set", "gitea-code", "otpauth://totp/Gitea:ann?secret="+seed, "--domain", "127.0.0.1")
	testkit.Contains(t, user.Run("fill Passcode secret:gitea-code && click Verify"), "successfully enrolled")
	user.Run("session", "close")

	agent := user.Agent("--isolated", "--tools", "browser,flows")
	agent.Open(g.url + "/user/login")
	testkit.Contains(t, agent.Run("fill 'Username or Email Address' ann Password secret:gitea --submit"), "Passcode")
	awaitNextCode()
	testkit.Contains(t, agent.Run("fill Passcode secret:gitea-code && click Verify"), "Dashboard")
	agent.Call("flow_save", testkit.Args{"name": "sign-in"})
	saved := user.Run("flow", "show", "sign-in")
	testkit.Contains(t, saved, "secret:gitea-code")
	testkit.Lacks(t, saved, seed, password)
	user.Run("daemon", "stop")

	awaitNextCode()
	testkit.Contains(t, user.Run("flow", "run", "sign-in"), "sign-in succeeded")
	user.Run("daemon", "stop")
	testkit.Contains(t, user.Run("goto", g.url+"/user/settings"), "ann")
	testkit.Contains(t, user.Run("url"), "/user/settings")
}

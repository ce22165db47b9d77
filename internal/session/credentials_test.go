package session_test

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/md5"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"github.com/deckhand/deckhand/internal/testkit"
)

func TestOneTimeCodesAndCommands(t *testing.T) {
	t.Parallel()
	const seed = "GEZDGNBVGY3TQOJQ"
	site, user := testkit.Page(t, `<form action=/check method=post><input name=typed aria-label=Code></form>`), testkit.NewUser(t)
	site.HandleFunc("/check", func(w http.ResponseWriter, r *http.Request) {
		typed := r.FormValue("typed")
		fmt.Fprintf(w, "<!doctype html>code %t, second %t, echo %s", totp.Validate(typed, seed), typed == "made-up-2", typed)
	})
	set := func(name string, flags ...string) {
		user.Run(slices.Concat([]string{"secret", "set", name}, flags, []string{"--domain", "127.0.0.1"})...)
	}
	set("address", "otpauth://totp/Shop:ann?secret="+seed)
	set("seed", "gezd gnbv gy3t qojq", "--totp")
	set("managed", "--command", "cat vault")
	set("broken", "--command", "echo the vault is locked >&2; exit 3")
	testkit.Contains(t, user.Run("secret", "list"), "seed: 127.0.0.1; one-time codes", "managed: 127.0.0.1; from a command")
	testkit.Contains(t, user.Try("secret", "set", "bad", "18181818", "--domain", "a.test", "--totp").Err, "base32")

	agent := user.Agent("--tools", "all")
	submit := func(name string) string {
		return agent.Run("goto " + site.URL + " && fill Code secret:" + name + " --submit")
	}
	testkit.Contains(t, submit("address"), "code true, second false, echo ***")
	testkit.Contains(t, submit("seed"), "code true")
	user.Write("vault", "made-up-1\n")
	testkit.Contains(t, submit("managed"), "second false, echo ***")
	user.Write("vault", "made-up-2\n")
	testkit.Contains(t, submit("managed"), "second true, echo ***")
	agent.Open(site.URL)
	testkit.Contains(t, agent.Fails("AUTH_REQUIRED", "browser_form_input_fill", args{"selector": "Code", "value": "secret:broken"}),
		"exit status 3", "the vault is locked")
	agent.Fails("SECURITY_DENY", "browser_run", args{"script": "secret set x --domain a.test --command true"})
	stored, _ := os.ReadFile(filepath.Join(user.Home, "secrets.json"))
	testkit.Lacks(t, string(stored), "made-up")
}

// guardedSite lets ann in at /basic and /digest, and counts the wrong answers.
func guardedSite(t *testing.T) (site *testkit.Site, wrong *atomic.Int32) {
	site, wrong = testkit.Page(t, "open"), &atomic.Int32{}
	guard := func(path, challenge string, isRight func(*http.Request) bool) {
		site.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			if isRight(r) {
				fmt.Fprint(w, "<!doctype html>welcome ", r.Header.Get("Authorization"))
				return
			}
			if r.Header.Get("Authorization") != "" {
				wrong.Add(1)
			}
			w.Header().Set("WWW-Authenticate", challenge)
			http.Error(w, "keep out", http.StatusUnauthorized)
		})
	}
	guard("/basic", `Basic realm="a"`, func(r *http.Request) bool {
		name, password, _ := r.BasicAuth()
		return name == "ann" && password == "made-up-word"
	})
	hash := func(text string) string { return fmt.Sprintf("%x", md5.Sum([]byte(text))) }
	guard("/digest", `Digest realm="b", nonce="n"`, func(r *http.Request) bool {
		return strings.Contains(r.Header.Get("Authorization"), hash(hash("ann:b:made-up-word")+":n:"+hash("GET:/digest")))
	})
	return site, wrong
}

func TestHTTPAuthentication(t *testing.T) {
	t.Parallel()
	site, wrong := guardedSite(t)
	user := testkit.NewUser(t)
	agent := user.Agent()
	refusal := func(host string) string {
		return agent.Fails("AUTH_REQUIRED", "browser_navigate", args{"url": site.Named(host) + "/basic"})
	}
	testkit.Contains(t, refusal("wiki.test"), "HTTP 401", "secret set NAME --domain wiki.test --username USER")
	user.Run("secret", "set", "wiki", "mistyped", "--domain", "wiki.test", "--username", "ann")
	testkit.Contains(t, refusal("wiki.test"), `did not let the secret "wiki" in`)
	user.Run("secret", "set", "wiki", "made-up-word", "--domain", "wiki.test", "--username", "ann")
	testkit.Contains(t, agent.Open(site.Named("wiki.test")+"/basic"), "welcome Basic ***")
	testkit.Contains(t, agent.Open(site.Named("www.wiki.test")+"/digest"), "welcome Digest")
	testkit.Contains(t, refusal("otherwiki.test"), "asks for a user name")
	if wrong.Load() != 1 {
		t.Errorf("the site got %d wrong answers, and only one was due", wrong.Load())
	}
}

func TestTakeOverAnswersAChallenge(t *testing.T) {
	t.Parallel()
	site, _ := guardedSite(t)
	user := testkit.NewUser(t)
	testkit.Contains(t, user.Try("goto", site.URL+"/basic").Err, "AUTH_REQUIRED")
	user.Run("live", "pause")
	testkit.Contains(t, user.Run("live", "list", "--json"), `"challenged": true`)
	testkit.Contains(t, user.Try("live", "auth", "--username", "ann", "--password", "mistyped").Err, "refused")
	user.Run("live", "auth", "--username", "ann", "--password", "made-up-word")
	user.Run("live", "resume")
	testkit.Contains(t, user.Run("wait --text welcome && text"), "welcome Basic ***")
}

func TestHeadersStayWithTheirDomain(t *testing.T) {
	t.Parallel()
	site, user := testkit.Page(t, "here"), testkit.NewUser(t)
	site.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		token := r.Header.Get("Authorization")
		fmt.Fprintf(w, "<!doctype html>right %t [%s] [%s] [%s]",
			token == "Bearer made-up-token", token, r.Header.Get("X-Stage"), r.Header.Get("Cookie"))
	})
	setSecret := []string{"secret", "set", "token", "made-up-token", "--domain", "shop.test"}
	flags := []string{"--header", "shop.test=Authorization: Bearer secret:token", "--header", "shop.test=X-Stage: a=b, c"}
	agent, shop := user.Agent(flags...), site.Named("www.shop.test")
	agent.Fails("NOT_FOUND", "browser_navigate", args{"url": shop})
	user.Run(setSecret...)
	agent.Run("goto " + shop + ` && eval "document.cookie='sid=1'"`)
	testkit.Contains(t, agent.Open(shop+"/echo"), "right true [Bearer ***] [a=b, c] [sid=1]")
	testkit.Contains(t, agent.Open(shop+"/redirect?to="+site.Named("notshop.test")+"/echo"), "right false [] []")
	testkit.Contains(t, agent.Open(site.URL+"/redirect?to="+shop+"/echo"), "right true")
	testkit.Contains(t, user.Try("--header", "other.test=X-Token: secret:token", "goto", shop).Err, "SECURITY_DENY", "only for shop.test")
	testkit.Contains(t, user.Try("--header", "X-Token: 1", "goto", shop).Err, "DOMAIN=Name: value")
	testkit.Contains(t, user.Run(append(flags, "config", "get", "header")...), "Bearer secret:token", "X-Stage: ***")
}

// certify makes a certificate. With no issuer it is an authority, and signs itself.
func certify(t *testing.T, host string, issuer *tls.Certificate) *tls.Certificate {
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: rand.Text()}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		BasicConstraintsValid: true, IsCA: issuer == nil, DNSNames: strings.Fields(host),
	}
	issuer = cmp.Or(issuer, &tls.Certificate{Leaf: template, PrivateKey: key})
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	leaf, _ := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}
}

func TestTrustingACertificate(t *testing.T) {
	t.Parallel()
	user := testkit.NewUser(t)
	serve := func(certificate *tls.Certificate) string {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "inside") }))
		server.TLS, server.Config.ErrorLog = &tls.Config{Certificates: []tls.Certificate{*certificate}}, log.New(io.Discard, "", 0)
		server.StartTLS()
		t.Cleanup(server.Close)
		return strings.Replace(server.URL, "127.0.0.1", "shop.test", 1)
	}
	authority, stranger := certify(t, "", nil), certify(t, "", nil)
	selfSigned, single := certify(t, "shop.test", nil), certify(t, "shop.test", stranger)
	var flags []string
	for i, trusted := range []*tls.Certificate{authority, selfSigned, single} {
		content := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: trusted.Leaf.Raw})
		flags = append(flags, "--trust-certificate", user.Write(fmt.Sprint(i, ".pem"), string(content)))
	}
	agent, issued := user.Agent(flags...), serve(certify(t, "shop.test", authority))
	for _, address := range []string{issued, serve(selfSigned), serve(single)} {
		testkit.Contains(t, agent.Open(address), "inside")
	}
	for _, address := range []string{serve(certify(t, "shop.test", stranger)), serve(certify(t, "other.test", authority))} {
		testkit.Contains(t, agent.Fails("NETWORK", "browser_navigate", args{"url": address}), "--trust-certificate FILE")
	}
	user.Run("daemon", "stop")
	testkit.Contains(t, user.Try("goto", issued).Err, "ERR_CERT_AUTHORITY_INVALID")
	testkit.Contains(t, user.Try("--session", "b", "--trust-certificate", user.Write("a.pem", "x"), "goto", issued).Err, "no certificate")
}

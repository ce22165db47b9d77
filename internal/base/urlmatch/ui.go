package urlmatch

// UIPath is where the web application is. No session opens it or takes its tab, at whatever host and port a tunnel or
// another process has put it.
const UIPath = "/deckhand-ui/"

# A comment of the user's.
version: 1
ssh_hosts:
  - {id: web, addr: "127.0.0.1:1", user: deploy, auth_method: agent}
security:
  - {group: default, allowlist_exact: [uptime]}
viewport: 900x600
browser_args:
  - --host-resolver-rules=MAP shop.test 127.0.0.1:8911
search_memory: true

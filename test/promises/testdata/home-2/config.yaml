version: 1
ssh_hosts:
  - {id: web, addr: '$SSH_ADDR', user: $SSH_USER, private_key_path: '$SSH_KEY',
    known_hosts: '$ROOT/known_hosts'}
security:
  - {group: default, allowlist_exact: [echo], path_allow: [/srv], write_allow: [/srv/drop]}
browser_args:
  - --host-resolver-rules=MAP shop.test $SITE, MAP * ~NOTFOUND, EXCLUDE
    127.0.0.1
header:
  - 'shop.test=X-Shop: sample'
writes_allow:
  - POST shop.test/drafts

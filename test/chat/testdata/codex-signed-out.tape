=
> {"id":1,"method":"initialize","params":{"clientInfo":{"name":"deckhand","version":"0.1.0"}}}
< {"id":1,"result":{"userAgent":"deckhand/0.177.3 (Debian 12.0.0; x86_64) unknown (deckhand; 0.1.0)","codexHome":"$ROOT/.codex","platformFamily":"unix","platformOs":"linux"}}
> {"method":"initialized"}
> {"id":2,"method":"account/read","params":{}}
< {"id":2,"result":{"account":null,"userId":null,"requiresOpenaiAuth":true,"workspaceRouting":null}}

version: 1
variables: {word: absent}
steps:
  - goto: http://shop.test
  - assert: {text: "${word}"}
    timeout: 100ms
  - title

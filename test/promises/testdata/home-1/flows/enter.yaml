version: 1
variables:
  site: http://shop.test
steps:
  - goto: ${site}
  - click:
      target:
        role: button
        name: Sign in
        id: cart
        near: We sell copper kettles and teapots.
        css: html>body>button

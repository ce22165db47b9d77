version: 1
variables:
  site: http://shop.test
  item: Bell
steps:
  - goto: ${site}
  - click:
      target:
        role: button
        name: Delivery
        near: Kettles
        css: html>body>button:nth-of-type(1)
    state: expanded
  - fill:
      target:
        role: textbox
        name: Item
        id: item
        near: Kettles
        css: html>body>input:nth-of-type(1)
      value: ${item}
  - click:
      target:
        role: button
        name: Order
        near: Kettles
        css: html>body>button:nth-of-type(2)
    expect:
      message: Thank you
      request: POST /orders

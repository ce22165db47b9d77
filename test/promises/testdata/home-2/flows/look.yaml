version: 1
allow_responses: [POST /drafts 400]
steps:
  - goto: http://shop.test
  - click:
      target: {role: button, name: Draft, under: Kettles}
    allow_errors: true
  - click:
      target: {role: link, name: Price list}
    expect: {download: true}
  - title:
    save: page
outputs:
  title: ${page.title}

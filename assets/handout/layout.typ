// Styles and components shared by the handout and its answers.
#import "brand.typ": draw-logo
#let data = json("content.json")
#let grey = luma(75)
#let rule-stroke = 0.5pt + luma(120)

#let apply-styles(body) = {
  set document(title: data.title, date: none)
  set page(paper: "a4", margin: (x: 18mm, top: 17mm, bottom: 17mm))
  set text(font: data.fonts, size: 10pt, lang: data.language, hyphenate: false)
  set par(leading: 0.6em, spacing: 0.9em)
  set block(spacing: 0.9em)
  show heading: it => block(below: 0.75em, text(weight: 600, it.body))
  show heading.where(level: 1): set text(size: 1.35em)
  show heading.where(level: 2): set text(size: 0.92em)
  show regex("\b[xyzpqŷ] [=≈] [^\s\p{Han}，。；]+"): it => if data.direction == "ltr" { box(it) } else { it }
  // Unicode allows a break between a minus sign and a currency symbol.
  show regex("−[^\s\w]\d[\d.,]*\w?"): it => if data.direction == "ltr" { box(it) } else { it }
  // A line never starts with a bare digit.
  show regex(" [01]\b[.,]"): it => sym.space.nobreak + it.text.slice(1)
  // A very long word may break anywhere, so that it stays in its column.
  show regex("[A-Za-z0-9_]{28,}"): it => it.text.clusters().chunks(7).map(part => box(part.join())).join()
  body
}

// Lays out `body` on exactly one page, at the largest font size that fits. `body` is a function of the section gap.
#let fit-to-page(body) = page(layout(available => {
  let sizes = (10, 9.7, 9.4, 9, 8.5, 8, 7, 6, 5, 4, 3).map(points => points * 1pt)
  let fits-page(size) = measure(text(size, body(0.9em)), width: available.width).height <= available.height
  block(height: available.height, width: 100%, text(sizes.find(fits-page), body(1fr)))
}))

#let join-sentences(sentences) = {
  // Chinese and Japanese sentences follow one another without a space.
  sentences.map(sentence => if sentence.ends-with(regex("[。？！]")) { sentence } else { sentence + " " }).join()
}

#let page-header(title, subtitle) = block(
  stroke: (bottom: 1pt),
  inset: (bottom: 0.9em),
  below: 1.1em,
  grid(
    columns: (1fr, auto),
    column-gutter: 1.5em,
    { heading(title); block(above: 0.8em, text(fill: grey, subtitle)) },
    align(right, stack(
      spacing: 0.5em,
      ..if data.has_logo { (box(width: 42mm, height: 9mm, align(right + horizon, draw-logo(42mm, 9mm, alt: data.logo_alt))),) },
      ..if data.byline != none {
        (context box(width: calc.min(measure(text(0.85em, data.byline)).width, 65mm), text(0.85em, data.byline)),)
      },
    )),
  ),
)

#let numbered-item(number, body) = grid(columns: (1.6em, 1fr), text(1.1em, weight: 600, str(number)), body)

#let exercise-prompt(title, sentences, counts) = grid(
  columns: (1fr, auto),
  column-gutter: if counts == none { 0pt } else { 1.5em },
  { heading(level: 2, title); join-sentences(sentences) },
  if counts != none {
    set text(0.9em, number-width: "tabular")
    table(
      columns: 3,
      align: right,
      inset: (x: 0.6em, y: 0.45em),
      stroke: (_, y) => if y == 0 { (bottom: rule-stroke) },
      table.header(..counts.first()),
      ..counts.slice(1).flatten(),
    )
  },
)

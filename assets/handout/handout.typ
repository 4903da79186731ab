#import "layout.typ": *
#import "figure.typ": draw-figure
#import "formulas.typ": *
#show: apply-styles

// By section name: the formulas under its text, and those that stand in place of a figure.
#let inline-formulas = (
  walls: fitted-equation(data.line),
  loss: grid(columns: 2, column-gutter: 2em, entropy-pull, squared-pull),
)
#let side-formulas = (
  likelihood: formula-column(likelihood, cross-entropy-cases),
  decision: threshold,
)

#fit-to-page(gap => {
  page-header(data.title, data.subtitle)
  join-sentences(data.intro)
  for (index, (name, title, sentences, figure-data)) in data.sections.enumerate() {
    v(gap)
    block(spacing: 0pt, grid(
      columns: (1fr, auto),
      column-gutter: 1.2em,
      numbered-item(index + 1, {
        heading(level: 2, title)
        join-sentences(sentences)
        if name in inline-formulas { block(above: 1.1em, inline-formulas.at(name)) }
      }),
      if figure-data == none {
        block(width: 25.1em, inset: (left: 1.5em), side-formulas.at(name))
      } else {
        context scale(text.size / 10pt * 100%, reflow: true, draw-figure(figure-data))
      },
    ))
    if name == "sigmoid" { pad(x: 1.6em, formula-row(score, odds, probability)) }
  }
  v(gap)
  block(width: 100%, above: 0pt, stroke: (top: 1pt), inset: (top: 0.9em), {
    join-sentences(data.conclusion)
    if data.credit != none { block(text(0.75em, fill: grey, data.credit)) }
  })
})

#fit-to-page(gap => {
  page-header(data.heading, data.title)
  reference-box
  for (index, exercise) in data.exercises.enumerate() {
    block(above: 1.4em, numbered-item(index + 1, exercise-prompt(..exercise)))
    v(gap)
  }
})

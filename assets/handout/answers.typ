#import "layout.typ": *
#import "formulas.typ": reference-box
#show: apply-styles

#fit-to-page(_ => {
  page-header(data.heading, data.title)
  reference-box
  for (index, (exercise, answer)) in data.exercises.zip(data.answers).enumerate() {
    block(above: 1.3em, numbered-item(index + 1, {
      exercise-prompt(..exercise)
      block(stroke: (left: 1.5pt), inset: (left: 0.9em, y: 0.25em), answer.join(linebreak()))
    }))
  }
  block(above: 1.5em, text(0.85em, fill: grey, data.rounding_note))
})

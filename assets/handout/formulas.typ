// The formulas of the handout and its answers, each under a label in the lesson's language.
#import "layout.typ": data, grey, rule-stroke

#let label-formula(name, body) = stack(
  spacing: 0.65em,
  text(0.8em, fill: grey, data.formula_labels.at(name)),
  box(text(1.08em, dir: ltr, body)),
)
#let tag-formula(name, formula) = math.equation(formula.body, alt: data.formula_alt_texts.at(name))
#let define-formula(name, formula) = label-formula(name, tag-formula(name, formula))
#let formula-row(..formulas) = grid(columns: formulas.pos().len(), column-gutter: 1fr, ..formulas)
#let formula-column(..formulas) = stack(spacing: 1.3em, ..formulas)
#let fitted-equation((_, equation)) = box(text(dir: ltr, equation))

#let score = label-formula("score", text(1em / 1.08, fitted-equation(data.sigmoid)))
#let odds = define-formula("odds", $e^z$)
#let probability = define-formula("probability", $p = e^z slash (1 + e^z) = 1 slash (1 + e^(-z))$)
#let likelihood = define-formula("likelihood", $product_(y = 1) p thick times thick product_(y = 0) (1 - p)$)
#let label-colon = math.class("punctuation", ":") + h(0.4em)
#let cross-entropy-sum = $-y ln p - (1 - y) ln(1 - p)$
#let cross-entropy = define-formula("cross_entropy", cross-entropy-sum)
#let cross-entropy-cases = label-formula(
  "cross_entropy",
  stack(
    spacing: 0.7em,
    tag-formula("cross_entropy_cases", $y = 1 #label-colon -ln p wide y = 0 #label-colon -ln(1 - p)$),
    tag-formula("either_label", $y in {0, 1} #label-colon #cross-entropy-sum.body$),
  ),
)
#let squared-error = define-formula("squared_error", $(y - p)^2$)
#let entropy-pull = define-formula("entropy_pull", $y - p$)
#let squared-pull = define-formula("squared_pull", $(y - p) dot p(1 - p)$)
#let threshold = define-formula("threshold", $p > 1 slash (1 + k) quad <==> quad z > -ln k$)

// The two fitted models, and the formulas that the exercises need.
#let reference-box = block(width: 100%, stroke: rule-stroke, inset: 0.9em, radius: 2pt, {
  let model-equation(model) = text(weight: 600, model.first()) + h(0.8em) + fitted-equation(model)
  let capped-note = if data.capped_note != none { text(fill: grey, " (" + data.capped_note + ")") }
  text(fill: grey, data.equations_heading)
  block(above: 0.85em, formula-row(model-equation(data.line), model-equation(data.sigmoid) + capped-note))
  line(length: 100%, stroke: rule-stroke)
  formula-row(odds, probability, threshold)
  block(above: 1.2em, formula-row(squared-error, squared-pull, cross-entropy, entropy-pull))
})

// Draws the logo as large as fits in `max-width` by `max-height`. why_sigmoid/style/logo.py supplies logo.typ.
#let draw-logo(max-width, max-height, alt: none) = context {
  import "logo.typ": height, logo, width
  let factor = calc.min(max-width.to-absolute() / width, max-height.to-absolute() / height)
  box(width: factor * width, height: factor * height, place(top + left, scale(factor * 100%, reflow: true, logo(alt: alt))))
}

// A title page, then one page per beat: its shapes from Cairo, overlaid with its text as selectable text.
// Lengths in the data are in points, from the page's top left corner.
#import "brand.typ": draw-logo
#let data = json("content.json")
#let (width, height) = data.size.map(length => length * 1pt)
#let place-at(x, y, body) = place(top + left, dx: x * 1pt, dy: y * 1pt, body)
#let place-in-rect((x, y, rect-width, rect-height), body) = place-at(x, y, box(width: rect-width * 1pt, height: rect-height * 1pt, body))

#set document(title: data.title, date: none)
#set page(width: width, height: height, margin: 0pt, fill: rgb(data.background))
#set text(font: data.fonts, lang: data.language, number-width: "tabular", hyphenate: false)

#show figure: it => it.body
#show heading: it => it.body

#let draw-text-line(line) = {
  let size = line.size * 1pt
  set text(size, weight: if line.bold { 600 } else { 400 }, fill: rgb(line.colour))
  set text(top-edge: 3em, bottom-edge: "baseline")
  // A formula is drawn in the page's SVG. This transparent copy makes it selectable.
  let body = if line.is_formula { pdf.artifact(eval(line.words, mode: "math")) } else { line.words }
  let centred = box(width: 3 * width, align(center, body))
  place-at(..line.middle, rotate(line.angle * 1rad, origin: top + left, place(dx: -1.5 * width, dy: -3 * size, centred)))
}

#let draw-caption(body) = place-in-rect(data.caption_band, layout(available => {
  set par(leading: 0.5em)
  show regex("−[^\s\w]\d[\d.,]*\w?"): box
  let format-caption(size) = align(center, text(size, fill: rgb(data.ink), par(body)))
  let measure-height(size, line-width) = measure(format-caption(size), width: line-width).height
  let sizes = range(100, 10, step: -5).map(percent => percent / 100 * data.caption_size * 1pt)
  let size = sizes.find(size => measure-height(size, available.width) <= available.height)
  // The narrowest width that adds no line, which balances the line lengths.
  let line-widths = range(50, 101, step: 5).map(percent => percent / 100 * available.width)
  let line-width = line-widths.find(line-width => measure-height(size, line-width) <= measure-height(size, available.width))
  box(width: 100%, height: available.height, align(center + horizon, box(width: line-width, format-caption(size))))
}))

// The title page's text, at `size`. A very long word may break anywhere.
#let format-title(size) = {
  show regex("[A-Za-z0-9_]{16,}"): it => it.text.clusters().chunks(4).map(part => box(part.join())).join()
  set text(size, fill: rgb(data.muted))
  set par(spacing: 1.3em)
  set align(center)
  if data.has_logo { block(below: 2em, draw-logo(10em, 2.4em, alt: data.logo_alt)) }
  block(below: 1.5em, heading(bookmarked: false, text(2.2 * size, weight: 600, fill: rgb(data.ink), data.title)))
  par(data.subtitle)
  if data.byline != none { par(text(fill: rgb(data.ink), data.byline)) }
  if data.credit != none { block(above: 3em, text(0.8em, data.credit)) }
}

#page(margin: 8%, layout(available => {
  let fits-page(size) = measure(format-title(size), width: available.width).height <= available.height
  let size = range(22, 2, step: -1).map(points => points * 1pt).find(fits-page)
  block(width: 100%, height: available.height, align(horizon, format-title(size)))
}))

#for (index, beat) in data.beats.enumerate() {
  page({
    // The visible chapter title is part of the figure, so this heading is transparent.
    if beat.bookmark != none { place-at(4, 4, heading(level: 2, text(1pt, fill: rgb(0, 0, 0, 0), beat.bookmark))) }
    let picture = box(width: width, height: height, {
      place(top + left, image("shapes-" + str(index) + ".svg", width: width, height: height))
      for line in beat.lines { draw-text-line(line) }
      for logo-rect in beat.logos { place-in-rect(logo-rect, align(center + horizon, pdf.artifact(draw-logo(logo-rect.at(2) * 1pt, logo-rect.at(3) * 1pt)))) }
    })
    place(top + center, scale(data.content_scale * 100%, origin: top, figure(picture, alt: beat.picture)))
    if data.has_captions { draw-caption(beat.sentence) }
  })
}

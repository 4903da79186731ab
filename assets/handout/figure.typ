// Draws a `FigureData` from why_sigmoid/exports/handout/figure_builder.py. Series differ in shape and dash, not colour.
#import "layout.typ": grey, join-sentences

#let strokes = (
  bold: (thickness: 1.5pt, join: "round"),
  solid: 0.7pt,
  dashed: (thickness: 0.9pt, dash: (3.5pt, 2pt)),
  thin: 0.5pt,
  thin-dashed: (thickness: 0.5pt, dash: (2pt, 1.5pt)),
  dotted: (thickness: 0.5pt, paint: grey, dash: "dotted"),
  wall: 0.6pt + grey,
  frame: (thickness: 0.7pt, join: "round", cap: "round"),
)
#let bar-fills = (luma(140), black)

// Draws a marker centred on the current position.
#let draw-marker(kind, size) = {
  let radius = size / 2
  let draw-circle(radius, ..style) = place(dx: -radius, dy: -radius, circle(radius: radius, ..style))
  let draw-polygon(..points) = place(polygon(fill: black, ..points.pos().map(((x, y)) => (x * radius, y * radius))))
  if kind == "class-0" { draw-circle(0.92 * radius, fill: white, stroke: calc.min(0.7pt, radius / 2)) }
  if kind == "class-1" { draw-polygon((0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)) }
  if kind == "probe" { draw-polygon((-1, -0.9), (1, -0.9), (0, 1)) }
  if kind == "bin" { place(dx: -radius, dy: -radius, square(size: size, fill: white, stroke: 0.8pt)) }
  if kind == "outlier" { draw-circle(radius, fill: white, stroke: 0.8pt); draw-circle(radius / 2, fill: black) }
  if kind == "overflow-right" { draw-polygon((-1, -0.9), (1, 0), (-1, 0.9)) }
  if kind == "overflow-left" { draw-polygon((1, -0.9), (-1, 0), (1, 0.9)) }
}

#let legend-entry(kind, label-text, has-bars) = {
  let swatch = if kind.starts-with("thin") {
    box(width: 2pt, height: 5pt, place(dy: -1.5pt, line(angle: 90deg, length: 8pt, stroke: strokes.at(kind))))
  } else if kind == "frame" {
    box(width: 9pt, height: 5.5pt, stroke: strokes.frame)
  } else if kind in strokes {
    box(width: 14pt, height: 5pt, place(dy: 2.5pt, line(length: 100%, stroke: strokes.at(kind))))
  } else if has-bars and kind.starts-with("class") {
    box(width: 4pt, height: 5.5pt, fill: bar-fills.at(int(kind.last())))
  } else {
    box(width: 6pt, height: 5pt, place(dx: 3pt, dy: 2.5pt, draw-marker(kind, 5.5pt)))
  }
  box(swatch + h(3pt) + label-text)
}

#let draw-figure(figure-data) = {
  set text(7.5pt, dir: ltr, number-width: "tabular")
  set par(leading: 3.5pt)
  let (width, height) = figure-data.size.map(length => length * 1pt)
  let draw-rectangle(fill, left, top, right, bottom) = place(
    dx: left * 1pt,
    dy: top * 1pt,
    rect(width: (right - left) * 1pt, height: (bottom - top) * 1pt, fill: fill),
  )
  let plot-area = block(width: width, height: height, clip: true, {
    for region in figure-data.shaded_regions { draw-rectangle(luma(238), ..region) }
    for (label, ..corners) in figure-data.bars { draw-rectangle(bar-fills.at(label), ..corners) }
    for (style, points) in figure-data.curves {
      let (first, ..rest) = points.map(((x, y)) => (x * 1pt, y * 1pt))
      place(curve(stroke: strokes.at(style), curve.move(first), ..rest.map(curve.line)))
    }
    for (kind, x, y, size) in figure-data.markers { place(dx: x * 1pt, dy: y * 1pt, draw-marker(kind, size * 1pt)) }
  })
  let plot-with-axes = block(width: width, height: height + 11pt, {
    plot-area
    for (y, label-text) in figure-data.y_ticks {
      place(top + right, dx: -width - 4pt, dy: y * 1pt - 2.6pt, text(fill: grey, label-text))
    }
    for (x, label-text) in figure-data.x_ticks {
      place(top, dx: x * 1pt, dy: height, line(angle: 90deg, length: 2.5pt, stroke: strokes.wall))
      place(top + center, dx: x * 1pt - width / 2, dy: height + 5pt, text(fill: grey, label-text))
    }
  })
  let chart = pad(left: 15pt, block(width: width, stack(
    spacing: 4.5pt,
    figure-data.legend.map(((kind, label-text)) => legend-entry(kind, label-text, figure-data.has_bars)).join(h(6pt) + " "),
    plot-with-axes,
    align(right, text(fill: grey, figure-data.x_title)),
  )))
  show figure: set align(left)
  figure(chart, alt: join-sentences(figure-data.alt_sentences).trim())
}

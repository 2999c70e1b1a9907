// Bars and lines.

const CHART = { width: 480, height: 270, left: 52, right: 18, top: 14, bottom: 46 };
const MOST_MARKED_POINTS = 25;

function meter(share, tone = "plain") {
  const width = `${Math.max(0, Math.min(1, share)) * 100}%`;
  return html(`span.meter.${tone}`, html("span", { style: { width } }));
}

function barRow(label, share, amount, tone) {
  return html(
    "div.bar",
    html("span.label", label),
    meter(share, tone),
    html("span.amount", amount),
  );
}

// `counts` is a list of [label, count].
function bars(counts) {
  const most = Math.max(...counts.map(([, count]) => count));
  return paged(counts, ([label, count]) => barRow(label, count / most, number(count)), 12);
}

// Round numbers from 0 to just past `most`.
function ticks(most) {
  const rough = (most || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size >= rough);
  const count = Math.ceil((most || 1) / step - 1e-9);
  return Array.from({ length: count + 1 }, (_, i) => Number((i * step).toPrecision(12)));
}

// Each series is {name, points: [[x, y], ...]}.
function lineChart({ series, xLabel, yMost, yFormat }) {
  const { width, height, left, right, top, bottom } = CHART;
  const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;
  const points = series.flatMap((each) => each.points);
  const xTicks = ticks(Math.max(...points.map(([x]) => x)));
  const yTicks = ticks(yMost ?? Math.max(...points.map(([, y]) => y)));
  const toX = (x) => left + (x / xTicks.at(-1)) * (width - left - right);
  const toY = (y) => height - bottom - (y / yTicks.at(-1)) * (height - top - bottom);
  const gridLine = (y) => [
    svg("line.grid", { x1: left, x2: width - right, y1: toY(y), y2: toY(y) }),
    svg("text.end", { x: left - 8, y: toY(y) + 4 }, (yFormat ?? compact)(y)),
  ];
  const mark = (name, [x, y]) =>
    svg(
      "circle",
      { cx: toX(x), cy: toY(y), r: 3.5 },
      svg("title", `${xLabel} ${number(x)}: ${name} ${(yFormat ?? number)(y)}`),
    );
  const line = ({ name, points }, i) =>
    svg(
      `g.series-${i}`,
      svg("polyline", { points: points.map(([x, y]) => `${toX(x)},${toY(y)}`).join(" ") }),
      points.length <= MOST_MARKED_POINTS && points.map((point) => mark(name, point)),
    );
  const label = `${series.map((each) => each.name).join(" and ")} by ${xLabel}`;
  return html(
    "figure",
    html(
      "figcaption",
      series.map(({ name }, i) => html(`span.key.series-${i}`, name)),
    ),
    svg(
      "svg.chart",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label },
      yTicks.map(gridLine),
      xTicks.map((x) => svg("text.middle", { x: toX(x), y: height - bottom + 18 }, compact(x))),
      svg("text.middle", { x: (left + width - right) / 2, y: height - 6 }, xLabel),
      series.map(line),
    ),
  );
}

// Extracted ZIP codes on a map. The land is drawn from where ZIP codes lie, so no tiles are needed.

const MAP_WIDTH = 900;
// A degree of longitude is this much of one of latitude, at the middle of the United States.
const LONGITUDE_SCALE = Math.cos((38 * Math.PI) / 180);

function placesView({ places }) {
  const { west, east, south, north, land, cell, points } = places;
  const scale = MAP_WIDTH / ((east - west) * LONGITUDE_SCALE);
  const toX = (longitude) => ((longitude - west) * LONGITUDE_SCALE * scale).toFixed(1);
  const toY = (latitude) => ((north - latitude) * scale).toFixed(1);
  const most = points.reduce((best, point) => Math.max(best, point.records.length), 1);
  const dots = land.map(([longitude, latitude]) => `M${toX(longitude)} ${toY(latitude)}h0`);
  const marker = ({ longitude, latitude, name, zip, records }) =>
    svg(
      "circle",
      { cx: toX(longitude), cy: toY(latitude), r: 5 + 13 * Math.sqrt(records.length / (most + 4)) },
      svg("title", `${name} ${zip}: ${clipped(records.join(", "), 200)}`),
    );
  const row = ({ name, zip, records }) =>
    barRow([`${name} `, html("small", zip)], records.length / most, number(records.length));
  const label = "A map of the extracted ZIP codes";
  return html(
    "div.places.split.narrow-right",
    card(
      "Where the matched pages point",
      "Each circle is a ZIP code found on the pages, larger for more records.",
      svg(
        "svg.map",
        { viewBox: `0 0 ${MAP_WIDTH} ${toY(south)}`, role: "img", "aria-label": label },
        svg("path", { d: dots.join(""), "stroke-width": cell * scale * LONGITUDE_SCALE * 0.85 }),
        points.map(marker),
      ),
    ),
    card("Records by place", places.note, paged(points, row, 15)),
  );
}

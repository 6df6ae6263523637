// The charts. Plotly reads its labels as markup, so it is given numbers and dates, and never corpus text.

const SHAPES = ["circle", "square", "triangle-up", "diamond", "triangle-down", "cross"];
const N_COLOURS = 7;
const INK = "#1c2430", FAINT = "#8a93a0", GRID = "#e8ebef";
const AXIS = { fixedrange: true, automargin: true, gridcolor: GRID, zeroline: false };

function markOf(word, sense) {
  const place = word.senses.findIndex(({ id }) => id === sense);
  if (place < 0) return { color: FAINT, symbol: "x-thin-open" };
  const color = getComputedStyle(document.body).getPropertyValue(`--colour${place % N_COLOURS}`).trim();
  return { color, symbol: SHAPES[place % SHAPES.length] };
}

function plot(box, traces, layout) {
  const common = {
    margin: { l: 8, r: 8, t: 8, b: 8 },
    font: { family: getComputedStyle(box).fontFamily, color: INK },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    showlegend: false,
    dragmode: false,
  };
  return Plotly.newPlot(box, traces, { ...common, ...layout }, { responsive: true, displayModeBar: false });
}

function showFigures(box, header, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, { className: "number" }, `${cell}`)));
  const body = element("tbody", {}, ...rows.map((cells) => row("td", cells)));
  const table = element("table", { className: "figures" }, element("thead", {}, row("th", header)), body);
  box.parentElement.querySelector("details div").append(table);
}

async function drawMap(box, word) {
  const senses = [...word.senses.map(({ id }) => id), 0];
  const groups = senses.map((sense) => word.lines.filter((line) => line.sense === sense).sort((a, b) => a.x - b.x));
  const median = (lines, axis) => lines.map((line) => line[axis]).sort((a, b) => a - b)[lines.length >> 1];
  const traces = groups.map((lines, place) => ({
    x: lines.map(({ x }) => x),
    y: lines.map(({ y }) => y),
    mode: "markers",
    hoverinfo: "none",
    marker: { ...markOf(word, senses[place]), size: 9, opacity: 0.8, line: { width: senses[place] ? 0.5 : 1.5, color: "white" } },
  }));
  const ring = { x: [], y: [], mode: "markers", hoverinfo: "skip", marker: { symbol: "circle-open", size: 18, color: INK, line: { width: 2 } } };
  const annotations = groups.flatMap((lines, place) => (lines.length && senses[place] && word.senses.length > 1 ? {
    x: median(lines, "x"), y: median(lines, "y"), text: `<b>${senses[place]}</b>`, showarrow: false, width: 16,
    bgcolor: "rgba(255,255,255,0.85)", bordercolor: markOf(word, senses[place]).color, borderwidth: 2, font: { size: 14 },
  } : []));
  const range = (axis) => [Math.min, Math.max].map((end, side) => end(...word.lines.map((line) => line[axis])) + (side ? 0.06 : -0.06));
  const [xaxis, yaxis] = ["x", "y"].map((axis) => ({ visible: false, fixedrange: true, range: range(axis) }));
  await plot(box, [...traces, ring], { xaxis, yaxis, annotations, hovermode: "closest" });

  const lines = groups.flat();
  let pointed = -1;
  function point(line) {
    pointed = lines.indexOf(line);
    Plotly.restyle(box, { x: [[line.x]], y: [[line.y]] }, traces.length);
    const chip = document.querySelector(`tbody[data-sense="${line.sense}"] .chip`)?.cloneNode(true) ?? "";
    const text = element("bdi", {}, line.left, element("b", {}, line.match), line.right);
    const about = DETAILS.map((name) => line[name]).filter(Boolean).join(" · ");
    box.parentElement.querySelector(".pointed").replaceChildren(chip, " ", text, " ", element("small", {}, about));
  }
  for (const event of ["plotly_hover", "plotly_click"]) {
    box.on(event, ({ points: [{ curveNumber, pointNumber }] }) => point(groups[curveNumber][pointNumber]));
  }
  box.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1, ArrowDown: 20, ArrowUp: -20 }[event.key];
    if (!step) return;
    event.preventDefault();
    point(lines.at(pointed < 0 ? 0 : (pointed + step) % lines.length));
  });
}

function drawShares(box, word) {
  const { periods, totals, senses } = word.charts.shares;
  const percent = (share) => (share === null ? "" : `${Math.round(100 * share)}%`);
  const traces = senses.map(({ id, share, low, high }) => ({
    x: periods,
    y: share,
    name: id ? `sense ${id}` : "no sense",
    mode: "lines+markers",
    marker: { ...markOf(word, id), size: 9 },
    line: { color: markOf(word, id).color },
    error_y: { array: high.map((y, i) => y - share[i]), arrayminus: low.map((y, i) => share[i] - y), thickness: 1, width: 3 },
  }));
  const tickformat = ["%Y", "%m", "%d"].slice(0, periods[0].split("-").length).join("-");
  const tickvals = periods.filter((_, i) => i % Math.ceil(periods.length / 8) === 0);
  const header = ["period", "occurrences", ...traces.map(({ name }) => name)];
  showFigures(box, header, periods.map((period, i) => [period, totals[i], ...senses.map(({ share }) => percent(share[i]))]));
  return plot(box, traces, {
    xaxis: { ...AXIS, type: "date", showgrid: false, tickformat, hoverformat: tickformat, tickvals },
    yaxis: { ...AXIS, tickformat: ".0%", range: [-0.03, 1.03] },
    hovermode: "x unified",
    showlegend: true,
    legend: { orientation: "h", y: 1, yanchor: "bottom" },
  });
}

function drawDendrogram(box, word) {
  const { leaves, forks, measure, rising } = word.charts.dendrogram;
  const links = {
    x: forks.flatMap(({ level, ends }) => [ends[0][0], level, level, ends[1][0], null]),
    y: forks.flatMap(({ ends }) => [ends[0][1], ends[0][1], ends[1][1], ends[1][1], null]),
    mode: "lines", hoverinfo: "x", line: { color: FAINT, width: 1.5 },
  };
  const name = ({ sense, pure }) => (sense ? `cluster ${sense}` : "unclustered") + (pure ? "" : " and others");
  const tips = leaves.map((leaf, y) => ({
    x: [leaf.level], y: [y], mode: "markers", hoverinfo: "skip", marker: { ...markOf(word, leaf.sense), size: 10 },
  }));
  const ticktext = leaves.map((leaf) => `${name(leaf)} (${leaf.size.toLocaleString("en")})`);
  showFigures(box, ["branch", "instances", "forks at"], leaves.map((leaf) => [name(leaf), leaf.size, leaf.parent]));
  box.style.height = `${Math.max(160, 20 * leaves.length + 70)}px`;
  return plot(box, [links, ...tips], {
    xaxis: { ...AXIS, title: { text: measure }, autorange: rising || "reversed" },
    yaxis: { ...AXIS, side: "right", showgrid: false, range: [leaves.length - 0.4, -0.6], tickvals: leaves.map((_, y) => y), ticktext },
  });
}

function drawCurve(box, word) {
  const { measure, values, chosen, threshold } = word.charts.curve;
  const dashed = { type: "line", line: { color: FAINT, dash: "dash", width: 1.5 } };
  const shapes = [{ ...dashed, x0: chosen, x1: chosen, yref: "paper", y0: 0, y1: 1, label: { text: "chosen", textposition: "end", textangle: 0, xanchor: "left", yanchor: "top", padding: 6 } }];
  if (threshold !== null) shapes.push({ ...dashed, y0: threshold, y1: threshold, xref: "paper", x0: 0, x1: 1 });
  showFigures(box, ["clusters", measure], values.map((value, i) => [i + 1, value ?? ""]));
  return plot(box, [{ x0: 1, dx: 1, y: values, mode: "lines+markers", line: { color: INK }, hoverinfo: "x+y" }], {
    xaxis: { ...AXIS, title: { text: "clusters" }, dtick: Math.ceil(values.length / 12) },
    yaxis: { ...AXIS, title: { text: measure } },
    shapes,
  });
}

const CHARTS = { map: drawMap, shares: drawShares, dendrogram: drawDendrogram, curve: drawCurve };

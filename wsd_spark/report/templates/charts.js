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

// A line for each sense, with a gap wherever its value is null. Long lines have marks only here and there.
function linesOverTime(word, { senses, periods }, key) {
  const step = Math.ceil(periods.length / 16);
  return senses.map(({ id, [key]: y }) => ({
    x: periods.map((_, i) => i),
    y,
    name: id ? `sense ${id}` : "no sense",
    legendgroup: `${id}`,
    mode: "lines+markers",
    marker: { ...markOf(word, id), opacity: 1, size: y.map((_, i) => (i % step === 0 || isAlone(y, i) ? 8 : 0)) },
    line: { color: markOf(word, id).color },
  }));
}

const isAlone = (values, i) => values[i] !== null && (values[i - 1] ?? values[i + 1] ?? null) === null;

// The interval as a band, in one piece for each run of periods with occurrences.
function band(word, { id, low, high }) {
  const runs = [[]];
  low.forEach((value, i) => (value === null ? runs.push([]) : runs.at(-1).push(i)));
  const outline = (point) => runs.filter((run) => run.length > 1).flatMap((run) =>
    [...run.map((i) => point(i, high)), ...[...run].reverse().map((i) => point(i, low)), null]);
  return {
    x: outline((i) => i), y: outline((i, edge) => edge[i]), mode: "none", fill: "toself",
    fillcolor: `${markOf(word, id).color}22`, hoverinfo: "skip", showlegend: false, legendgroup: `${id}`,
  };
}

function plotOverTime(box, periods, traces, yaxis) {
  const named = traces.map((trace) => ({ ...trace, x: trace.x.map((i) => (i === null ? null : periods[i])) }));
  const range = [-0.5, periods.length - 0.5];
  // Counted back from the last period, so that it has a label.
  const step = Math.ceil(periods.length / Math.min(8, Math.max(2, Math.floor(box.clientWidth / 110))));
  const tickvals = periods.filter((_, i) => (periods.length - 1 - i) % step === 0);
  return plot(box, named, {
    xaxis: { ...AXIS, type: "category", categoryarray: periods, range, showgrid: false, tickvals, ticklabeloverflow: "allow" },
    yaxis: { ...AXIS, ...yaxis },
    hovermode: "x unified",
    showlegend: true,
    legend: { orientation: "h", y: 1, yanchor: "bottom", traceorder: "normal" },
  });
}

function drawShares(box, word) {
  const { periods, totals, senses } = word.charts.shares;
  const percent = (share) => (share === null ? "" : `${Math.round(100 * share)}%`);
  const lines = linesOverTime(word, word.charts.shares, "share");
  senses.forEach(({ share, low, high }, place) => {
    const reach = (edge) => share.map((y, i) => (isAlone(share, i) ? Math.abs(edge[i] - y) : null));
    lines[place].error_y = { array: reach(high), arrayminus: reach(low), thickness: 1, width: 0 };
  });
  const header = ["period", "occurrences", ...lines.map(({ name }) => name)];
  showFigures(box, header, periods.map((period, i) => [period, totals[i], ...senses.map(({ share }) => percent(share[i]))]));
  const bands = senses.map((sense) => band(word, sense));
  return plotOverTime(box, periods, [...bands, ...lines], { tickformat: ".0%", range: [-0.03, 1.03] });
}

function drawFrequencies(box, word) {
  const { periods, senses } = word.charts.frequencies;
  const lines = linesOverTime(word, word.charts.frequencies, "rate");
  const header = ["period", ...lines.map(({ name }) => name)];
  showFigures(box, header, periods.map((period, i) => [period, ...senses.map(({ rate }) => rate[i] ?? "")]));
  return plotOverTime(box, periods, lines, { rangemode: "tozero" });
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

const CHARTS = { map: drawMap, shares: drawShares, frequencies: drawFrequencies, dendrogram: drawDendrogram, curve: drawCurve };

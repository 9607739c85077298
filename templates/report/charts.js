// Each chart takes the series of tuner/report/series.py and gives a Plotly figure, or the reason for none.

// Plotly reads tags in its labels.
const asText = (value) => String(value).replace(/[&<>]/g, (letter) => `&#${letter.charCodeAt(0)};`);
const figure = (value) => value.toLocaleString("en", value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
const isEstimate = (series) => series.source === "estimated";
const timeText = (series, time) => `${isEstimate(series) ? "≈" : ""}${figure(time)} µs`;
const everyPoint = (series) => series.trial.map((_, index) => index);

function describe(series, index) {
  const lines = [`<b>trial ${series.trial[index]}: ${timeText(series, series.time_us[index])}, ${series.source}</b>`];
  if (series.labels[index]) lines.push(asText(series.labels[index]));
  for (const [name, values, codes] of series.knobs) {
    if (values[codes[index]] !== null) lines.push(asText(`${name} = ${values[codes[index]]}`));
  }
  if (series.spills[index]) lines.push(`spills: ${series.spills[index]}`);
  return lines.join("<br>");
}

// A logarithmic axis that holds all the values, with round ticks.
function logAxis(values, title, leastMargin = 0.01) {
  const low = Math.log10(values.reduce((a, b) => Math.min(a, b)));
  const high = Math.log10(values.reduce((a, b) => Math.max(a, b)));
  const margin = Math.max(0.07 * (high - low), leastMargin);
  const axis = { type: "log", range: [low - margin, high + margin], title: { text: title } };
  if (high - low < 0.7) return { ...axis, nticks: 6, tickformat: ",~r" };
  const steps = high - low > 3 ? [1] : high - low > 1.7 ? [1, 3] : [1, 2, 5];
  const tickvals = [];
  for (let power = Math.floor(low) - 1; power <= high + 1; power++) tickvals.push(...steps.map((step) => step * 10 ** power));
  return { ...axis, tickvals, ticktext: tickvals.map(figure) };
}

const timeTitle = (series) => `${series.source} time (µs)`;
const timeAxis = (series) => logAxis([...series.time_us, series.default_us].filter(Boolean), timeTitle(series));

// Each kind of schedule has a colour and a shape of its own. An estimate is hollow.
function kindMarker(series, colors, kind) {
  const shape = { script: "diamond", kernel: "square", default: "triangle-up", entry: "pentagon" }[kind] ?? "circle";
  return { color: colors[kind] ?? colors.muted, symbol: isEstimate(series) ? `${shape}-open` : shape };
}

function defaultLine(series, colors, timeOn) {
  if (!series.default_us) return [];
  const across = timeOn === "y" ? "x" : "y";
  return [{
    type: "line", name: `default ${timeText(series, series.default_us)}`, showlegend: true,
    [`${timeOn}0`]: series.default_us, [`${timeOn}1`]: series.default_us,
    [`${across}ref`]: "paper", [`${across}0`]: 0, [`${across}1`]: 1,
    line: { color: colors.text, width: 1.25, dash: "dash" },
  }];
}

function points(series, indices, x, name, marker) {
  return {
    type: "scatter", mode: "markers", name, marker, hoverinfo: "text", showlegend: Boolean(name && indices.length),
    x: indices.map((index) => x[index]),
    y: indices.map((index) => series.time_us[index]),
    text: indices.map((index) => describe(series, index)),
  };
}

const dot = (series, color) => ({ color, size: 6, opacity: 0.55, symbol: isEstimate(series) ? "circle-open" : "circle" });

function winner(series, colors, x) {
  const shown = series.winner !== null && x[series.winner] !== null ? [series.winner] : [];
  return points(series, shown, x, "winner", { color: colors.good, size: 13, symbol: "star", line: { color: colors.card, width: 1 } });
}

function trialsByKind(series, colors) {
  const [kinds, codes] = series.kinds;
  return kinds.map((kind, code) => {
    const marker = { ...dot(series), ...kindMarker(series, colors, kind) };
    const own = everyPoint(series).filter((index) => codes[index] === code);
    return points(series, own, series.trial, kind ?? "hand-written", marker);
  });
}

function progressChart(series, colors) {
  let best = Infinity;
  const bests = series.time_us.map((time) => (best = Math.min(best, time)));
  const line = {
    type: "scatter", mode: "lines", name: `best ${timeText(series, best)}`, showlegend: false, hoverinfo: "skip",
    x: [...series.trial, series.last_trial], y: [...bests, best], line: { color: colors.muted, width: 1.5, shape: "hv" },
  };
  return {
    data: [...trialsByKind(series, colors), line, winner(series, colors, series.trial)],
    xaxis: { title: { text: "trial" }, dtick: series.last_trial < 8 ? 1 : undefined },
    yaxis: timeAxis(series),
    shapes: defaultLine(series, colors, "y"),
  };
}

// Plotly bins on a linear scale only, so the bins are made here. One edge is the default's time.
function spreadChart(series, colors) {
  const xaxis = timeAxis(series);
  const step = 10 ** ((xaxis.range[1] - xaxis.range[0]) / 28);
  const origin = series.default_us || series.time_us[0];
  const bars = (name, color, times) => {
    const counts = new Map();
    for (const time of times) {
      const start = origin * step ** Math.floor(Math.log(time / origin) / Math.log(step));
      counts.set(start, (counts.get(start) ?? 0) + 1);
    }
    const starts = [...counts.keys()];
    return {
      type: "bar", name, x: starts, y: [...counts.values()], offset: 0, width: starts.map((start) => start * (step - 1)),
      marker: { color, line: { color: colors.card, width: 1 } }, hoverinfo: "text",
      hovertext: starts.map((start) => `${counts.get(start)} from ${timeText(series, start)} to ${timeText(series, start * step)}`),
    };
  };
  const faster = series.time_us.filter((time) => !series.default_us || time < series.default_us);
  const others = series.time_us.filter((time) => series.default_us && time >= series.default_us);
  const data = [
    bars(`${faster.length} ${series.default_us ? "faster" : "in all"}`, colors.accent, faster),
    bars(`${others.length} not faster`, colors.muted, others),
  ];
  const tallest = Math.max(...data.flatMap((trace) => trace.y));
  const yaxis = { title: { text: "candidates" }, dtick: tallest < 6 ? 1 : undefined };
  return { data, xaxis, yaxis, barmode: "overlay", shapes: defaultLine(series, colors, "x") };
}

function knobsChart(series, colors) {
  const knobs = series.importances.slice(0, 12);
  if (!knobs.length) return `It takes ${series.fewest_trials} timed trials that set a knob, to different values, to tell.`;
  const setting = ([value, trials, best]) => `${asText(value)}: best ${timeText(series, best)} of ${trials}`;
  const rows = knobs.map((_, index) => index);
  return {
    data: [{
      type: "bar", orientation: "h", y: rows, x: knobs.map((knob) => knob.share), marker: { color: colors.accent },
      texttemplate: "%{x:.0%}", textposition: "outside", cliponaxis: false, hoverinfo: "text",
      hovertext: knobs.map((knob) => [`<b>${asText(knob.knob)}</b>`, ...knob.settings.slice(0, 12).map(setting)].join("<br>")),
    }],
    showlegend: false,
    margin: { l: 96, r: 8, t: 8, b: 40 },
    xaxis: { title: { text: `share of variance in ${series.source} time` }, tickformat: ".0%", range: [0, Math.max(0.1, 1.15 * knobs[0].share)] },
    yaxis: { tickvals: rows, ticktext: knobs.map((knob) => asText(knob.knob)), autorange: "reversed", showgrid: false },
  };
}

function resourceChart(series, colors, x, title) {
  const known = everyPoint(series).filter((index) => x[index] !== null);
  return {
    data: [
      points(series, known.filter((index) => !series.spills[index]), x, "", dot(series, colors.accent)),
      points(series, known.filter((index) => series.spills[index]), x, "spills", { ...dot(series, colors.bad), symbol: "x" }),
      winner(series, colors, x),
    ],
    xaxis: { title: { text: title }, rangemode: "tozero" },
    yaxis: timeAxis(series),
    shapes: defaultLine(series, colors, "y"),
  };
}

function lengthsChart(series, colors) {
  const x = series.lengths.map(([length]) => length);
  const line = (name, column, color, dash) => {
    const y = series.lengths.map((times) => times[column]);
    const text = y.map((time, index) => time && `${name} at ${figure(x[index])}: ${timeText(series, time)}`);
    return { type: "scatter", mode: "lines+markers", name, x, y, text, hoverinfo: "text", line: { color, dash, width: 1.5 } };
  };
  const data = [line("default", 1, colors.text, "dash"), line("best", 2, colors.accent, "solid")];
  const times = data.flatMap((trace) => trace.y).filter(Boolean);
  if (!times.length) return "No length has a time.";
  const xaxis = { ...logAxis(x, "length"), tickvals: x, ticktext: x.map((length) => length.toLocaleString("en")) };
  return { data, xaxis, yaxis: logAxis(times, timeTitle(series)) };
}

const ofTrials = (chart) => (series, colors) => (series.trial.length ? chart(series, colors) : "No trial has a time.");

const CHARTS = {
  lengths: lengthsChart,
  progress: ofTrials(progressChart),
  spread: ofTrials(spreadChart),
  knobs: ofTrials(knobsChart),
  registers: (series, colors) => resourceChart(series, colors, series.registers, "registers per thread"),
  shared: (series, colors) => {
    const kibibytes = series.shared_bytes.map((bytes) => (bytes === null ? null : bytes / 1024));
    return resourceChart(series, colors, kibibytes, "KiB per workgroup");
  },
};

function drawChart(element) {
  const series = JSON.parse(element.closest(".card").querySelector("script").textContent);
  const style = getComputedStyle(element);
  const names = ["accent", "text", "muted", "line", "card", "good", "bad", "config", "script", "kernel", "default", "entry"];
  const colors = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`).trim()]));
  const chart = CHARTS[element.dataset.chart](series, colors);
  if (typeof chart === "string") {
    element.classList.add("empty");
    element.textContent = chart;
    return;
  }
  const { data, xaxis, yaxis, ...layout } = chart;
  const axis = (own) => ({
    gridcolor: colors.line, zeroline: false, automargin: true, ticklabelstandoff: 4,
    ...own, title: { ...own.title, font: { size: 11 }, standoff: 6 },
  });
  const watermark = {
    text: "ESTIMATED", xref: "paper", yref: "paper", x: 0.5, y: 0.5, showarrow: false,
    textangle: -15, opacity: 0.16, font: { size: 36, color: colors.accent },
  };
  Plotly.react(element, data, {
    margin: { l: 56, r: 8, t: 26, b: 40 }, paper_bgcolor: colors.card, plot_bgcolor: colors.card,
    font: { family: style.fontFamily, size: 11, color: colors.muted },
    legend: { orientation: "h", x: 1, xanchor: "right", y: 1, yanchor: "bottom", font: { size: 10 }, itemwidth: 30 }, showlegend: true,
    hovermode: "closest", hoverlabel: { align: "left", bgcolor: colors.card, bordercolor: colors.muted, font: { color: colors.text, size: 11 } },
    // On a touch screen a drag must scroll the page.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
    annotations: isEstimate(series) ? [watermark] : [],
    xaxis: axis(xaxis), yaxis: axis(yaxis), ...layout,
  }, { displayModeBar: false, responsive: true, doubleClick: "reset" });
}

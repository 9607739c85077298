// The roofline: each kernel's rate against its arithmetic per byte, under the limits on the card's data sheet.

const limitOf = (kernel) => Math.min(kernel.peak, kernel.bandwidth * kernel.intensity);

function describeKernel(series, kernel) {
  const about = isEstimate(series) ? "≈" : "";
  const bound = limitOf(kernel) < kernel.peak ? "bandwidth" : "arithmetic";
  return [
    `<b>${asText(kernel.name)}</b>`,
    `${timeText(series, kernel.time_us)} a call, ${about}${figure(kernel.tflops)} TFLOP/s`,
    `${about}${figure((100 * kernel.tflops) / limitOf(kernel))}% of the ${bound} limit`,
    ...(kernel.weight ? [`${about}${figure(100 * kernel.weight)}% of the tuned time`] : []),
  ].join("<br>");
}

// Each element type has its own peak. A roof is drawn for the highest, and for any other that limits a kernel.
function roofs(kernels) {
  const highest = kernels.reduce((a, b) => (b.peak > a.peak ? b : a));
  const limiting = kernels.filter((kernel) => limitOf(kernel) === kernel.peak);
  return [...new Map([highest, ...limiting].map((kernel) => [kernel.peak, kernel])).values()];
}

CHARTS.roofline = (series, colors) => {
  const { kernels } = series;
  const ridge = (roof) => roof.peak / roof.bandwidth;
  const drawn = roofs(kernels);
  const xaxis = logAxis([...kernels.map((kernel) => kernel.intensity), ridge(drawn[0]) / 8, ridge(drawn[0]) * 3], "FLOP per byte", 0.2);
  const [left, right] = xaxis.range.map((power) => 10 ** power);
  const lines = drawn.map((roof) => ({
    type: "scatter", mode: "lines", name: `${figure(roof.bandwidth)} TB/s, ${figure(roof.peak)} TFLOP/s`, hoverinfo: "skip",
    x: [left, ridge(roof), right], y: [left * roof.bandwidth, roof.peak, roof.peak], line: { color: colors.text, width: 1.5 },
  }));
  const marks = [...new Set(kernels.map((kernel) => kernel.kind))].map((kind) => {
    const own = kernels.filter((kernel) => kernel.kind === kind);
    return {
      type: "scatter", mode: "markers", name: kind, hoverinfo: "text", text: own.map((kernel) => describeKernel(series, kernel)),
      x: own.map((kernel) => kernel.intensity), y: own.map((kernel) => kernel.tflops),
      marker: {
        ...kindMarker(series, colors, kind), opacity: 0.85, line: { color: colors.card, width: 1 },
        size: own.map((kernel) => 7 + 20 * Math.sqrt(kernel.weight ?? 0.04)),
      },
    };
  });
  const rates = [...kernels.map((kernel) => kernel.tflops), drawn[0].peak, drawn[0].peak / 10];
  return { data: [...lines, ...marks], xaxis, yaxis: logAxis(rates, `TFLOP/s by ${series.source} time`, 0.15) };
};

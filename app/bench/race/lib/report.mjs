// Turns samples into summaries, and summaries into Markdown.

/** Nearest-rank percentile. */
function percentile(values, p) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.ceil(p * sorted.length) - 1];
}

function tally(values) {
  const counts = {};
  for (const value of values) if (value) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

/** Failed samples are counted but never contribute a time. */
export function summarize(samples) {
  const passed = samples.filter((s) => !s.error);
  const median = (key) =>
    percentile(
      passed.map((s) => s[key]),
      0.5,
    );
  return {
    runs: samples.length,
    failed: samples.length - passed.length,
    median: median('ms'),
    p95: percentile(
      passed.map((s) => s.ms),
      0.95,
    ),
    calls: median('calls'),
    bytes: median('bytes'),
    wireBytes: median('wireBytes'),
    notes: tally(passed.map((s) => s.note)),
    errors: tally(samples.map((s) => s.error)),
    times: passed.map((s) => Number(s.ms.toFixed(2))),
  };
}

export const ms = (n) => n.toFixed(n < 10 ? 1 : 0);

export function size(n) {
  if (n < 1e3) return `${n} B`;
  return n < 1e6 ? `${(n / 1e3).toFixed(1)} kB` : `${(n / 1e6).toFixed(1)} MB`;
}

function cell(step) {
  if (!step) return '';
  const failed = step.failed ? `**failed ${step.failed}/${step.runs}**` : '';
  if (step.failed === step.runs) return failed;
  return [
    `${ms(step.median)} / ${ms(step.p95)} ms`,
    step.bytes && size(step.bytes),
    step.calls > 1 && `${step.calls} calls`,
    ...Object.entries(step.notes).map(([note, n]) => (n === step.runs ? note : `${note} (${n}/${step.runs})`)),
    failed,
  ]
    .filter(Boolean)
    .join(', ');
}

function table(results) {
  if (results.length === 0) return '';
  const row = (label, value) => `| ${label} | ${results.map(value).join(' | ')} |`;
  const rss = (processes) => size(processes.reduce((sum, p) => sum + p.rss, 0));
  const steps = new Set(results.flatMap((r) => Object.keys(r.steps)));
  return [
    row('median / p95', (r) => r.name),
    row('---', () => '---'),
    ...(results[0].tools
      ? [
          row('tools/list', (r) => `${r.tools.count} tools, ${size(r.tools.bytes)}`),
          row('server RSS, first page / end', (r) => `${rss(r.memory.first)} / ${rss(r.memory.end)}`),
          row('16 agents at once', (r) =>
            r.crowd ? `${r.crowd.perSecond.toFixed(0)} actions/s, ${size(r.crowd.bytesPerAgent)} for each` : '',
          ),
        ]
      : []),
    ...[...steps].map((name) => row(name, (r) => cell(r.steps[name]))),
  ].join('\n');
}

export function markdown({ machine, repeats, loadAverage, peers, floors }) {
  const errors = [...peers, ...floors].flatMap((r) =>
    Object.entries(r.steps).flatMap(([step, { errors }]) =>
      Object.entries(errors).map(([error, n]) => `- ${r.name}, ${step} (${n}x): ${error.replaceAll('\n', ' ')}`),
    ),
  );
  const load = `${Math.min(...loadAverage).toFixed(1)} to ${Math.max(...loadAverage).toFixed(1)}`;
  return [
    `${machine.browser} (${machine.headed ? 'headed' : 'headless'}), Node ${machine.node}, ` +
      `${machine.cores} cores, ${repeats} repeats, load average ${load}.`,
    table(peers),
    table(floors),
    errors.join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

// Sets Tabwarden's results against the best peer's and the extension floor's, as a table and a chart.
import { ms, size } from './report.mjs';

const time = (n) => `${ms(n)} ms`;
const usable = (step) => step && !step.failed && !Object.keys(step.notes).some((note) => note.startsWith('partial'));
const of = (name, key) => (result) => (usable(result.steps[name]) ? result.steps[name][key] : undefined);
const timeOf = (name) => of(name, 'median');

/** `goal` is the most that our value may be, as a share of the best peer's. `floor` is a way to meet it too. */
const rows = [
  { work: 'Ten-field form', value: timeOf('form task'), show: time, goal: 0.5 },
  { work: 'Ten-field form, calls', value: of('form task', 'calls'), show: String, limit: 2 },
  { work: 'Ten-field form, bytes', value: of('form task', 'bytes'), show: size, goal: 0.5 },
  { work: 'Click', value: timeOf('click'), show: time, goal: 0.5 },
  { work: 'Fill', value: timeOf('type'), show: time, goal: 0.5 },
  { work: 'Read 5,000 elements', value: timeOf('snapshot (large)'), show: time, goal: 0.25 },
  { work: 'Read 5,000 elements, bytes', value: of('snapshot (large)', 'bytes'), show: size, goal: 0.5 },
  { work: 'Open and read them', value: timeOf('navigate + read (large, with text)'), show: time, goal: 0.5 },
  {
    work: 'Click until a fetch shows',
    value: timeOf('click until SPA result seen'),
    show: time,
    floor: ['click until SPA result seen', 1.15],
  },
  {
    work: 'Navigate, small page',
    value: timeOf('navigate (form)'),
    show: time,
    goal: 1,
    floor: ['navigate (form)', 1.3],
  },
  {
    work: 'Navigate, large page',
    value: timeOf('navigate (large)'),
    show: time,
    goal: 1,
    floor: ['navigate (large)', 1.3],
  },
  { work: 'Evaluate', value: timeOf('evaluate 1+1'), show: time, goal: 1, floor: ['evaluate 1+1', 1.3] },
  { work: 'Screenshot', value: timeOf('screenshot'), show: time, goal: 1, floor: ['screenshot jpeg', 1.3] },
  { work: 'Default tool list', value: (r) => r.tools.bytes, show: size, goal: 0.5 },
  {
    work: 'Memory after the run',
    value: (r) => r.memory.end.reduce((sum, p) => sum + p.rss, 0),
    show: size,
    goal: 0.5,
  },
  { work: 'Memory for each further agent', value: (r) => r.crowd?.bytesPerAgent, show: size, limit: 15e6 },
  { work: 'Of which private', value: (r) => r.crowd?.privatePerAgent, show: size },
  { work: 'Spawn to tool list', value: timeOf('spawn to tools/list'), show: time, goal: 3 },
  {
    work: '16 agents at once',
    value: (r) => r.crowd && 1 / r.crowd.perSecond,
    show: (n) => `${(1 / n).toFixed(0)} actions/s`,
    goal: 1 / 3,
  },
];

function compare({ peers, floors }) {
  const us = peers.find(({ name }) => name === 'tabwarden');
  const extension = floors.find(({ name }) => name === 'cdp-extension');
  return rows.flatMap((row) => {
    const [best] = peers.filter((peer) => peer !== us && row.value(peer)).sort((a, b) => row.value(a) - row.value(b));
    if (!best) return [];
    const [ours, theirs] = [row.value(us), row.value(best)];
    const floor = row.floor && timeOf(row.floor[0])(extension);
    const allowed = Math.max(row.limit ?? 0, (row.goal ?? 0) * theirs, floor ? floor * row.floor[1] : 0);
    return { ...row, ours, theirs, peer: best.name, floor, allowed };
  });
}

export function targetTable(report) {
  const line = ({ work, show, ours, theirs, peer, floor, allowed }) => {
    const mine = ours ? [show(ours), `${(theirs / ours).toFixed(1)}x`] : ['failed', ''];
    const verdict = allowed ? `${show(allowed)}, ${ours <= allowed ? 'met' : '**missed**'}` : '';
    return `| ${[work, mine[0], `${show(theirs)} (${peer})`, mine[1], floor ? show(floor) : '', verdict].join(' | ')} |`;
  };
  return [
    '| Work | Tabwarden | Best peer | Lead | Extension floor | Target |',
    '|---|---|---|---|---|---|',
    ...compare(report).map(line),
  ].join('\n');
}

/** A pair of bars for each row, the longer at full width. Shorter is better. */
export function chart(report) {
  const [left, width, pitch, top] = [215, 340, 38, 44];
  const results = compare(report).filter(({ ours }) => ours);
  const text = (x, y, words, more = '') => `<text x="${x.toFixed(0)}" y="${y}" ${more}>${words}</text>`;
  const bars = results.flatMap(({ work, show, ours, theirs, peer }, i) => {
    const bar = (value, y, colour, label) => {
      const length = (width * value) / Math.max(ours, theirs);
      return `<rect x="${left}" y="${y}" width="${length.toFixed(0)}" height="13" rx="2" fill="${colour}"/>${text(left + length + 6, y + 11, label, 'font-size="11"')}`;
    };
    const y = top + i * pitch;
    return [
      text(left - 10, y + 18, work, 'text-anchor="end"'),
      bar(ours, y, '#2563eb', show(ours)),
      bar(theirs, y + 15, '#b6bdc9', `${show(theirs)}, ${peer}`),
    ];
  });
  const height = top + results.length * pitch + 8;
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 780 ${height}" font-family="sans-serif" font-size="13" fill="#1f2937">
<title>Tabwarden against the best peer in each row</title>
<rect width="780" height="${height}" rx="8" fill="#fff"/>
${text(16, 26, 'Tabwarden (blue) against the best peer in each row (grey). Shorter is better.', 'font-weight="bold"')}
${bars.join('\n')}
</svg>
`;
}

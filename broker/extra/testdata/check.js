// Reads a HAR or a trace with a tool that is not ours, and prints what it found.
import fs from 'node:fs';

const file = process.argv[2];
if (file.endsWith('.har')) {
  const { default: validate } = await import('har-validator');
  const har = await validate.har(JSON.parse(fs.readFileSync(file, 'utf8')));
  console.log(`${har.log.entries.length} entries`);
} else {
  const { analyzeTrace } = await import('@paulirish/trace_engine/analyze-trace.mjs');
  const { data } = (await analyzeTrace(file)).parsedTrace;
  console.log(data.Meta.mainFrameURL, data.UserTimings.performanceMarks.map((mark) => mark.name).join());
}

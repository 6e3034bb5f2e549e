// chrome-devtools-mcp, attached over CDP.
import { findLine, fromRoot } from '../lib/util.mjs';

export default function devtools({ session, browser }, extraArgs = []) {
  let pageId;
  async function call(name, args) {
    pageId ??= Number((await session.call('list_pages')).text.match(/^(\d+): /m)[1]);
    return session.call(name, { pageId, ...args });
  }
  const text = async (name, args) => (await call(name, args)).text;

  return {
    start: () =>
      session.start(
        process.execPath,
        [
          fromRoot('node_modules/.bin/chrome-devtools-mcp'),
          '--browser-url',
          browser.url,
          '--no-usage-statistics',
          '--no-performance-crux',
          ...extraArgs,
        ],
        { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1', CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1' },
      ),
    navigate: (url) => text('navigate_page', { type: 'url', url }),
    snapshot: () => text('take_snapshot'),
    findRef: (snapshot, role, name) => findLine(snapshot, role, name)?.match(/uid=(\S+)/)?.[1],
    click: (uid) => text('click', { uid }),
    type: (uid, value) => text('fill', { uid, value }),
    async fillForm(fields, submit) {
      await call('fill_form', { elements: fields.map(({ ref, value }) => ({ uid: ref, value })) });
      return text('click', { uid: submit, includeSnapshot: true });
    },
    screenshot: async () => (await call('take_screenshot')).image,
    async evaluate(expression) {
      // Not the default, but the tool's description tells agents to skip the DOM wait when only reading.
      const reply = await text('evaluate_script', { function: `() => ${expression}`, waitForStableDom: false });
      return JSON.parse(reply.match(/```json\n(.*)/)[1]);
    },
    stop: () => session.stop(),
  };
}

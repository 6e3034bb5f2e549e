// @playwright/mcp, attached over CDP.
import { findLine, fromRoot } from '../lib/util.mjs';

export default function playwright({ session, browser }, extraArgs = []) {
  // Actions write their snapshot to a file and reply with a link to it.
  async function call(name, args) {
    const { text } = await session.call(name, args);
    const file = text.match(/\[Snapshot\]\((.+?)\)/)?.[1];
    return file ? `${text}\n${session.readFile(file)}` : text;
  }
  const click = (target) => call('browser_click', { target });

  return {
    start: () =>
      session.start(process.execPath, [
        fromRoot('node_modules/@playwright/mcp/cli.js'),
        '--cdp-endpoint',
        browser.url,
        ...extraArgs,
      ]),
    navigate: (url) => call('browser_navigate', { url }),
    snapshot: () => call('browser_snapshot'),
    findRef: (snapshot, role, name) => findLine(snapshot, role, name)?.match(/\[ref=(\w+)\]/)?.[1],
    click,
    type: (target, text) => call('browser_type', { target, text }),
    async fillForm(fields, submit) {
      await call('browser_fill_form', {
        fields: fields.map(({ ref, name, role, value }) => ({ target: ref, name, type: role, value })),
      });
      return click(submit);
    },
    screenshot: async () => (await session.call('browser_take_screenshot', { scale: 'css' })).image,
    async evaluate(expression) {
      const text = await call('browser_evaluate', { function: `() => ${expression}` });
      return JSON.parse(text.match(/### Result\n(.*)/)[1]);
    },
    stop: () => session.stop(),
  };
}

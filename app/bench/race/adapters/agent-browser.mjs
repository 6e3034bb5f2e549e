// agent-browser's MCP mode, attached over CDP. It runs the native binary directly,
// as a global install does, without the Node wrapper.
import { findLine, fromRoot } from '../lib/util.mjs';

export default function agentBrowser({ session, browser, env }, extraArgs = []) {
  const binary = fromRoot(`node_modules/@agent-browser/cli-linux-${process.arch}-gnu/bin/agent-browser`);
  const call = async (name, args) => (await session.call(`agent_browser_${name}`, args)).text;

  return {
    start: () =>
      session.start(binary, ['mcp', ...extraArgs], {
        AGENT_BROWSER_CDP: String(browser.port),
        AGENT_BROWSER_NO_VERSION_CHECK: '1',
        ...env,
      }),
    navigate: (url) => call('open', { url }),
    // The default snapshot leaves out everything that is not interactive.
    snapshot: ({ withText } = {}) => call('snapshot', withText ? { interactive: false } : {}),
    findRef(snapshot, role, name) {
      const ref = findLine(snapshot, role, name)?.match(/ref=(\w+)/)?.[1];
      return ref && `@${ref}`;
    },
    click: (selector) => call('click', { selector }),
    type: (selector, text) => call('fill', { selector, text }),
    // The default tool set has no batch tool; see agent-browser-batch.mjs.
    async fillForm(fields, submit) {
      for (const { ref: selector, role, value } of fields) {
        if (role === 'checkbox') await call('check', { selector });
        else if (role === 'combobox') await call('select', { selector, values: [value] });
        else await call('fill', { selector, text: value });
      }
      return call('click', { selector: submit });
    },
    screenshot: async () => (await session.call('agent_browser_screenshot')).image,
    evaluate: async (script) => JSON.parse(await call('eval', { script })),
    stop: () => session.stop(),
  };
}

// agent-browser with its batch tool, which is in the optional "debug" tool profile.
import agentBrowser from './agent-browser.mjs';

function command({ ref, role, value }) {
  if (role === 'checkbox') return ['check', ref];
  return [role === 'combobox' ? 'select' : 'fill', ref, value];
}

export default function agentBrowserBatch(context) {
  const batch = async (...commands) =>
    (await context.session.call('agent_browser_batch', { commands, bail: true, omitCommand: true })).text;
  return {
    ...agentBrowser(context, ['--tools', 'core,debug']),
    fillForm: (fields, submit) => batch(...fields.map(command), ['click', submit]),
    fillAndClick: (field, text, button) => batch(['fill', field, text], ['click', button]),
    ownWindow: () => batch(['window', 'new']),
  };
}

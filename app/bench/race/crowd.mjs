// Many agents fill and click at once in one browser, each through a server process of its own.
import { check } from './lib/util.mjs';

const AGENTS = 16;
const ROUNDS = 30;
const WARM_UP = 3;

const memory = (session, kind) => session.memory().reduce((sum, process) => sum + process[kind], 0);

/** Returns the verified actions a second, and the memory that each further agent costs. */
export async function crowd(entrant, fixtures) {
  const agents = Array.from({ length: AGENTS }, (_, i) =>
    entrant.another({ AGENT_BROWSER_SESSION: `agent${i}`, AGENT_BROWSER_PIN_TAB: '1' }),
  );
  const before = { rss: memory(entrant.session, 'rss'), private: memory(entrant.session, 'private') };
  try {
    const refs = [];
    for (const agent of agents) {
      await agent.start();
      await agent.ownWindow?.();
      await agent.navigate(fixtures.url('notes', 'crowd'));
      const snapshot = await agent.snapshot();
      refs.push([agent.findRef(snapshot, 'textbox', 'Note'), agent.findRef(snapshot, 'button', 'Add')]);
    }
    const note = (i, round) => `agent ${i} round ${round}`;
    const play = (from, to) =>
      Promise.all(
        agents.map(async (agent, i) => {
          for (let round = from; round < to; round++) await agent.fillAndClick(refs[i][0], note(i, round), refs[i][1]);
        }),
      );
    await play(0, WARM_UP);
    const start = performance.now();
    await play(WARM_UP, WARM_UP + ROUNDS);
    const seconds = (performance.now() - start) / 1000;

    for (const [i, agent] of agents.entries()) {
      const wanted = Array.from({ length: WARM_UP + ROUNDS }, (_, round) => note(i, round)).join();
      check(
        (await agent.evaluate('window.added.join()')) === wanted,
        `${entrant.name}: agent ${i}'s page got other input`,
      );
    }
    const perAgent = (kind) =>
      agents.reduce((sum, agent) => sum + memory(agent.session, kind), memory(entrant.session, kind) - before[kind]) /
      AGENTS;
    return {
      perSecond: (2 * AGENTS * ROUNDS) / seconds,
      bytesPerAgent: perAgent('rss'),
      privatePerAgent: perAgent('private'),
    };
  } finally {
    await Promise.all(agents.map((agent) => agent.stop()));
  }
}

// An open native port keeps the worker alive. These bring it back if it is stopped all the same.
import { ignore } from './failure.js';
import { onLinkStatus } from './link.js';

// Starting is all that the worker has to do when the alarm fires.
chrome.alarms.onAlarm.addListener(ignore);
chrome.alarms.create('wake', { periodInMinutes: 0.5 });

// An alarm takes up to 30 s. A hidden page that holds a port to the worker notices at once.
onLinkStatus(async (status) => {
  if (status !== 'connected') return;
  await chrome.offscreen
    .createDocument({ url: 'ui/watchdog.html', reasons: ['WORKERS'], justification: 'Restarts a stopped worker.' })
    .catch(ignore); // It is there already.
});

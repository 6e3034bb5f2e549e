// The service worker. Each module adds its listeners as it loads, which is what lets events wake it.
import { answer } from './worker/calls.js';
import { stayConnected } from './worker/link.js';
import './worker/wake.js';

stayConnected(answer);

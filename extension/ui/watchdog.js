import { holdPort } from './port.js';

holdPort('watchdog', () => {});

export { type InstallRequest, install } from './install.js';

export { withLoader } from './context.js';
export { type InstallRequest, install } from './install.js';
export { listCollections, listRoles } from './list.js';
export { pack } from './pack.js';

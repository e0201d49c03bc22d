// The HTTP rules that modules, lookups and Galaxy share. They differ only in where they connect from.
export * from './authorities.js';
export * from './client.js';
export * from './connection.js';
export * from './controller.js';
export * from './cookies.js';
export { basicAuthorization, type CredentialOptions, credentialsFor } from './credentials.js';
export * from './deadline.js';
export * from './message.js';
export { proxyFor } from './proxy.js';
export { locationOf, REDIRECT_POLICIES, type RedirectPolicy } from './redirects.js';
export { parseHead } from './response.js';
export * from './url.js';

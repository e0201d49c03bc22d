import { declareCases } from './runner/suite.js';

declareCases({ integration: false });

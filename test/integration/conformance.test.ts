import { declareCases } from '../conformance/runner/suite.js';

declareCases({ integration: true });

import { compare, pep440Version, satisfiesOperator } from '../values/index.js';

/** Whether a version meets a collection's `requires_ansible`, such as `>=2.15.0,!=2.19.*`. */
export function meetsRequirement(version: string, requirement: string): boolean {
  return requirement.split(',').every((clause) => {
    const [, operator = '', bound = ''] = /^\s*([=!~<>]=|[<>])\s*(\S+)\s*$/.exec(clause) ?? [];
    // As in Ansible, a requirement that cannot be parsed is treated as met.
    if (operator === '') return true;
    const isInSeries = `${version}.`.startsWith(bound.replace(/[^.]*$/, ''));
    if (bound.endsWith('.*')) return isInSeries === (operator !== '!=');
    const order = compare(pep440Version(version), pep440Version(bound));
    return operator === '~=' ? order >= 0 && isInSeries : satisfiesOperator(order, operator);
  });
}

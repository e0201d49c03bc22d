/** The fact that `gather_facts` adds, by which `smart` gathering knows that it may skip a host. */
export const GATHERED = '_ansible_facts_gathered';

import { addressOf, type Cause, type Failure, field } from './failure.js';

export const goneUrl: Cause = {
  name: 'gone-url',
  symptoms:
    /(?:HTTP Error|returned error:|ERROR|[Ss]tatus code(?::| was)) (4(?:04|10))\b|\b(4(?:04|10)) +(?:Not Found|Gone)/,
  async examine(failure) {
    const url = addressOf(failure, this.symptoms);
    const [, first, second] = this.symptoms.exec(failure.text) ?? [];
    if (url === undefined) return undefined;
    const branch = /\/(master|main|latest|HEAD)\//.exec(url.pathname)?.[1];
    const advice =
      branch === undefined ? '' : ` The address follows '${branch}', which moves: name a release, or ship the file.`;
    // A service that is starting, or an object that is being made, also answers 404.
    const outlook = sendsAnyRequest(failure) ? '' : ' Trying again will not help.';
    return `This host reached ${url.host}, which answered ${first ?? second}: there is nothing at ${url.pathname}.${outlook}${advice}`;
  },
};

export const droppedConnection: Cause = {
  name: 'dropped-connection',
  symptoms:
    /(?::|unexpected) EOF$|onnection reset by peer|socket hang up|ECONNRESET|transport is closing|Empty reply from server|closed early|closed connection without/m,
  async examine(failure) {
    const url = addressOf(failure, this.symptoms);
    if (url === undefined) return undefined;
    const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
    const now = await failure.host.dial(url.hostname.replace(/^\[|]$/g, ''), port).then(
      (socket) => socket.destroy() && ' It accepts connections now.',
      (error: { readonly code?: string }) =>
        error.code === 'forwarding-prohibited' ? '' : ' It accepts no connection now.',
    );
    const advice = isRepeatable(failure)
      ? "This task is safe to retry: give it 'retries'."
      : 'The request may have been carried out, so look before you repeat it.';
    return `${url.host}, or a balancer before it, dropped the connection without an answer.${now} ${advice}`;
  },
};

function sendsAnyRequest({ module }: Failure): boolean {
  return module?.params.method !== undefined;
}

/** A module that supports check mode reads before it acts, so it is safe to run twice. */
function isRepeatable(failure: Failure): boolean {
  const { module, args, result } = failure;
  if (sendsAnyRequest(failure)) return /^(?:GET|HEAD|PUT|DELETE)$/i.test(field(args, 'method') ?? 'GET');
  // A single kubectl command, with no other command around it that might be unsafe to repeat.
  return (
    (module?.checkMode === true && !module.runsCommand && !module.open) ||
    /^[^;&|\n]*\bkubectl\b[^;&|\n]*\b(?:apply|get)\b[^;&|\n]*$/.test(field(result, 'cmd')?.trim() ?? '')
  );
}

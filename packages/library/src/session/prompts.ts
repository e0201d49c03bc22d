import { abortable, type Prompts as EnginePrompts } from '@tsible/core';
import { reasonOf, type Secrets, TsibleError, UsageError } from '@tsible/core/module';
import pLimit from 'p-limit';
import type { Prompts } from '../types/prompts.js';

/** Adapts the caller's prompts for the engine. Questions are asked one at a time, and an interruption cancels them. */
export function enginePrompts(prompts: Prompts | undefined, signal: AbortSignal, secrets: Secrets): EnginePrompts {
  const oneAtATime = pLimit(1);

  function put(question: () => unknown): Promise<unknown> {
    const answering = oneAtATime(async () => {
      signal.throwIfAborted();
      return question();
    });
    return abortable(answering, signal).catch((cause: unknown) => {
      signal.throwIfAborted();
      throw new TsibleError('prompt-failed', `A prompt failed: ${reasonOf(cause)}`, { cause });
    });
  }

  return {
    async ask(text, { kind, echo }) {
      const answer = await put(() => prompts?.ask?.({ text, kind, isSecret: !echo, signal }));
      if (typeof answer === 'string' && !echo) secrets.add(answer);
      if (answer === undefined || typeof answer === 'string') return answer;
      throw new UsageError('prompt-failed', 'options.prompts.ask must give text, or undefined.');
    },
    confirmHostKey:
      prompts?.confirmHostKey &&
      (async ({ host, keyType, fingerprint }) =>
        (await put(() => prompts.confirmHostKey?.({ host, keyType, fingerprint, signal }))) === true),
  };
}

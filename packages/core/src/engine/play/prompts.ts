import { convert } from '../../module/index.js';
import type { Play } from '../../playbook/index.js';
import { Dict, Expression, type Raw, toText, type Value } from '../../values/index.js';
import { withOverrides } from '../../vars/index.js';
import type { Project } from '../project/project.js';
import { playRenderContext } from './play-settings.js';

/** Asks for a play's `vars_prompt`, except what extra variables already answer. */
export async function askPlayPrompts(project: Project, play: Play): Promise<void> {
  for (const written of play.prompts) {
    const context = await playRenderContext(project, play);
    const prompt = convert.dict(await project.templar.render(written, context));
    const name = toText(prompt.get('name') ?? '');
    if (project.variables.extraVars.has(name)) continue;
    const answer = toText((await ask(project, prompt, name)) || (prompt.get('default') ?? ''));
    if (prompt.has('encrypt')) {
      const scope = withOverrides(context.scope, Dict.from<Raw>({ answer, prompt }));
      const hash = new Expression(
        'answer | password_hash(prompt.encrypt, prompt.get("salt"), salt_size=prompt.get("salt_size"))',
      );
      play.vars.push(Dict.of<Raw>([name, await project.templar.evaluate(hash, { ...context, scope })]));
    } else {
      play.vars.push(
        Dict.of<Raw>([name, convert.bool(prompt.get('unsafe') ?? false) ? answer : project.loader.trust(answer)]),
      );
    }
  }
}

async function ask({ options: { prompts }, warn }: Project, prompt: Dict, name: string): Promise<Value> {
  const fallback = prompt.has('default') ? ` [${toText(prompt.get('default') ?? '')}]` : '';
  const question = `${toText(prompt.get('prompt') ?? name)}${fallback}: `;
  const options = { kind: 'variable', echo: !convert.bool(prompt.get('private') ?? true) } as const;
  for (;;) {
    const answer = await prompts.ask(question, options);
    if (answer === undefined) {
      warn('Not prompting as we are not in interactive mode');
      return prompt.get('default') ?? 'None';
    }
    if (!convert.bool(prompt.get('confirm') ?? false) || answer === (await prompts.ask(`confirm ${question}`, options)))
      return answer;
    warn('The values do not match.');
  }
}

const SECRET_NAME = /key|token|secret|passw|credential|auth/i;
const SHORTEST_SECRET = 8;
const SECRET_SHAPES = [
  /\b(?:sk-|AIza|ya29\.|eyJ)[\w*.-]{8,}/g,
  /(?<=\bBearer )\S+/gi,
  /(?<=[?&][\w-]{0,20}(?:key|token|secret|sig)=)[^\s&]+/gi,
  /(?<=:\/\/)[^\s/@]+(?=@)/g,
];

/** Servers quote the credential that they refuse, and an error's text ends up in a committed receipt. */
export function redact(text: string, env: NodeJS.ProcessEnv): string {
  const values = Object.entries(env)
    .flatMap(([name, value]) => (value && value.length >= SHORTEST_SECRET && SECRET_NAME.test(name) ? value : []))
    .sort((a, b) => b.length - a.length);
  return [...values, ...SECRET_SHAPES].reduce<string>((rest, secret) => rest.replaceAll(secret, "[hidden]"), text);
}

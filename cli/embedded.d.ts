/** Roles, playbooks and templates are embedded as text, since some hosts copy only the skill's folder. */
declare module "*?raw" {
  const text: string;
  export default text;
}

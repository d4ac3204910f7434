// Preloaded into a process, this starts its clock at FAKE_NOW. Files keep their real times, so the caller sets those.
const RealDate = Date;
const shift = Number(process.env.FAKE_NOW) - RealDate.now();
const now = () => RealDate.now() + shift;

globalThis.Date = new Proxy(RealDate, {
  construct: (_, given, kind) => Reflect.construct(RealDate, given.length > 0 ? given : [now()], kind),
  get: (_, key) => (key === "now" ? now : RealDate[key]),
});

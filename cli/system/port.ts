import { randomInt } from "node:crypto";
import { errorCode } from "./errors";

/** Above the ports that browsers refuse, and below those that systems give to outgoing connections. */
const RANGE = [20_000, 32_768] as const;

const lent = new Set<number>();

/** Lends a loopback port that is free, and that no other job of this process has been lent. */
export async function withFreePort<T>(use: (port: number) => Promise<T>): Promise<T> {
  let port: number;
  do port = randomInt(...RANGE);
  while ((await isTaken(port)) || lent.has(port));
  lent.add(port);
  try {
    return await use(port);
  } finally {
    lent.delete(port);
  }
}

/** Found out by listening, so whatever holds the port is sent nothing. Where listening is forbidden, none is taken. */
export async function isTaken(port: number): Promise<boolean> {
  if (!(port > 0 && port < 65_536)) return false;
  const { createServer } = await import("node:net");
  const isTakenOn = (host: string): Promise<boolean> =>
    new Promise((resolve) => {
      const server = createServer((socket) => socket.destroy());
      server.once("error", (error) => resolve(errorCode(error) === "EADDRINUSE"));
      server.listen(port, host, () => server.close(() => resolve(false)));
    });
  return (await isTakenOn("127.0.0.1")) || isTakenOn("::1");
}

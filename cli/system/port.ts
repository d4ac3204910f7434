import { randomInt } from "node:crypto";
import { errorCode } from "./errors";

/** Above the ports that browsers refuse, and below those that systems give to outgoing connections. */
const RANGE = [20_000, 32_768] as const;

const reserved = new Set<number>();

/** Reserves a free loopback port while `use` runs. No other job of this process gets the same one. */
export async function withFreePort<T>(use: (port: number) => Promise<T>): Promise<T> {
  let port: number;
  do port = randomInt(...RANGE);
  while ((await isTaken(port)) || reserved.has(port));
  reserved.add(port);
  try {
    return await use(port);
  } finally {
    reserved.delete(port);
  }
}

/** Tries to listen on the port, so nothing is sent to a program that uses it. If listening is forbidden, it counts as free. */
export async function isTaken(port: number): Promise<boolean> {
  if (!(port > 0 && port < 65_536)) return false;
  const { createServer } = await import("node:net");
  const isTakenOn = (address: string): Promise<boolean> =>
    new Promise((resolve) => {
      const server = createServer((socket) => socket.destroy());
      server.once("error", (error) => resolve(errorCode(error) === "EADDRINUSE"));
      server.listen(port, address, () => server.close(() => resolve(false)));
    });
  return (await isTakenOn("127.0.0.1")) || isTakenOn("::1");
}

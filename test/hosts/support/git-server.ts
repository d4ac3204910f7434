import { spawn } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import zlib from "node:zlib";

/** Serves one repository on loopback, by git's smart protocol, as hosts clone shallowly. Call `close` when done. */
export async function serveGit(folder) {
  const server = http.createServer((request, response) => {
    const isGreeting = request.url === "/foreman.git/info/refs?service=git-upload-pack";
    if (!isGreeting && request.url !== "/foreman.git/git-upload-pack") return response.writeHead(404).end();
    response.setHeader("content-type", `application/x-git-upload-pack-${isGreeting ? "advertisement" : "result"}`);
    if (isGreeting) response.write("001e# service=git-upload-pack\n0000");
    const git = spawn("git", ["upload-pack", "--stateless-rpc", ...(isGreeting ? ["--advertise-refs"] : []), folder], {
      env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" },
      stdio: ["pipe", "pipe", "ignore"],
    });
    const body = request.headers["content-encoding"] === "gzip" ? request.pipe(zlib.createGunzip()) : request;
    body.pipe(git.stdin).on("error", () => {});
    git.stdout.pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/foreman.git`,
    close: () => server.close().closeAllConnections(),
  };
}

/** Gives a committed project a bare `origin`, and returns it with further clones. */
export function withRemote(box, clones = 0) {
  box.git("clone", "-q", "--bare", ".", "../remote.git");
  box.git("remote", "add", "origin", box.path("../remote.git"));
  box.git("push", "-qu", "origin", "main");
  const others = Array.from({ length: clones }, (_, at) => {
    box.git("clone", "-q", box.path("../remote.git"), `../clone-${at}`);
    return box.at(`../clone-${at}`);
  });
  return { remote: box.at("../remote.git"), others };
}

/** The features that a branch's commits say they verified, oldest first. */
export function landed(box, branch = "main") {
  return box.git("log", "--reverse", "--format=%(trailers:key=Feature,valueonly)", branch).split("\n").filter(Boolean);
}

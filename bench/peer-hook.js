// The peer has no browser setting. This sends its link to the same recorder that askback gets.

import children from "node:child_process";
import { syncBuiltinESMExports } from "node:module";

const spawn = children.spawn;

/** @type {(program: string, args: string[], options: children.SpawnOptions) => children.ChildProcess} */
const redirected = (program, args, options) => {
  const link = args.join(" ").match(/http:\S+/);
  return link
    ? spawn(process.env.FEEDBACK_BROWSER ?? "", [link[0]], options)
    : spawn(program, args, options);
};

Object.assign(children, { spawn: redirected });
syncBuiltinESMExports();

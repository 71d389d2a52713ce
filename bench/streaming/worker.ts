// As measure/worker.ts, for streaming. The server is a process of its own, so its time and memory are not counted.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { constants, setPriority } from 'node:os';
import { fly } from './measure.ts';
import { serveWorld } from './world.ts';

if (process.send) {
  // It stands for another machine, so it must not take the core of a frame.
  setPriority(constants.priority.PRIORITY_LOW);
  process.on('disconnect', () => process.exit());
  process.send(await serveWorld());
} else {
  const server = fork(process.argv[1], { execArgv: [] });
  const [url] = await once(server, 'message');
  process.stdout.write(`\n${JSON.stringify(await fly(url, JSON.parse(process.argv[2])))}`);
  server.disconnect();
}

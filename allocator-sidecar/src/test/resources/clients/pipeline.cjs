// Prints 100 pipelined IDs from each client: as it comes, and when it does not say what it is.
const assert = require("node:assert");
const Redis = require("ioredis");
const { createClient, RESP_TYPES } = require("redis");

const port = Number(process.env.REDIS_PORT);
const host = "127.0.0.1";
const socket = { host, port };

async function draw(client) {
  const ids = await Promise.all(Array.from({ length: 100 }, () => client.incr("orders")));
  console.log(ids.join("\n"));
  await assert.rejects(client.incr("other"), /UnknownName/);
  await client.quit();
}

(async () => {
  await draw(new Redis({ host, port }));
  await draw(new Redis({ host, port, disableClientInfo: true, stringNumbers: true }));
  await draw(await createClient({ socket, RESP: 2 }).connect());
  await draw(await createClient({ socket }).connect());
  const anonymous = await createClient({ socket, disableClientInfo: true }).connect();
  await draw(anonymous.withTypeMapping({ [RESP_TYPES.NUMBER]: String }));
})();

import { dirname } from "node:path";
import { createClient, RESP_TYPES } from "redis";

const client = await createClient({ socket: { path: `${dirname(process.env.FIRN_SOCKET)}/redis.sock` } }).connect();
// Read integers as strings. A Number rounds IDs, so that different ones become equal.
const firn = client.withTypeMapping({ [RESP_TYPES.NUMBER]: String });

console.log(await firn.incr("orders"));

for (const id of await firn.sendCommand(["IDS", "orders", "3"])) console.log(id);

await client.close();

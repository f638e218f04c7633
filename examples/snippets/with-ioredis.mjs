import { dirname } from "node:path";
import Redis from "ioredis";

// Read integers as strings. A Number rounds IDs, so that different ones become equal.
const firn = new Redis({ path: `${dirname(process.env.FIRN_SOCKET)}/redis.sock`, stringNumbers: true });

console.log(await firn.incr("orders"));

for (const id of await firn.call("IDS", "orders", 3)) console.log(id);

await firn.quit();

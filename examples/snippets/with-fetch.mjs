// Keep IDs as strings or BigInt. A Number rounds them, so that different IDs become equal.
async function ids(name, count = 1) {
  const url = `${process.env.FIRN_URL}/v1/ids/${name}?count=${count}`;
  const reply = await fetch(url, { headers: { accept: "application/json" } });
  const body = await reply.json();
  if (!reply.ok) throw new Error(`${body.reason}: ${body.detail}`);
  return body.ids;
}

const [id] = await ids("orders");
console.log(id);

for (const id of await ids("orders", 3)) console.log(id);

// Drives a daemon through the JSON-RPC library of VS Code, and prints what it saw as JSON.
// Usage: node vscode_client.js SOCKET FROZEN_MODULE MODULE, with the modules in base64. The one worker is frozen at first.
const net = require("node:net");
const rpc = require("vscode-jsonrpc/node");

const failureOf = (promise) => promise.then(() => null, ({ code, data }) => ({ code, data }));

async function main([path, frozenModule, module]) {
  const socket = net.connect(path);
  const daemon = rpc.createMessageConnection(new rpc.SocketMessageReader(socket), new rpc.SocketMessageWriter(socket));
  const changed = new Promise((resolve) => daemon.onNotification("moduleChanged", resolve));
  daemon.listen();
  const seen = { initialize: await daemon.sendRequest("initialize", { client: "vscode-jsonrpc" }) };

  const source = new rpc.CancellationTokenSource();
  const cancelled = failureOf(daemon.sendRequest("optimize", { module: frozenModule }, source.token));
  seen.status = await daemon.sendRequest("status");
  source.cancel();
  seen.cancelled = await cancelled;

  await daemon.sendRequest("subscribe", { pattern: "ciel/*" });
  seen.optimize = await daemon.sendRequest("optimize", { module, name: "ciel/étoile.frag", publish: true });
  seen.changed = await changed;
  seen.rejected = await failureOf(daemon.sendRequest("optimize", { module: "AAAA" }));
  seen.positional = await failureOf(daemon.sendRequest("optimize", module));

  console.log(JSON.stringify(seen));
  daemon.dispose();
  socket.end();
}

main(process.argv.slice(2));

// Starts `spvopt lsp`. Both settings have the scope "machine", so a project's .vscode/settings.json cannot give them.
'use strict';

const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

let client;
let restarting = Promise.resolve();

async function stop() {
    const old = client;
    client = undefined;
    if (old?.isRunning()) await old.stop();
}

async function restart(outputChannel) {
    await stop();
    const settings = vscode.workspace.getConfiguration('spvopt');
    const server = { command: settings.get('path'), args: ['lsp', ...settings.get('arguments')] };
    const documentSelector = ['glsl', 'hlsl', 'slang'].map((language) => ({ scheme: 'file', language }));
    client = new LanguageClient('spvopt', server, { documentSelector, outputChannel });
    await client.start();
}

function activate(context) {
    const log = vscode.window.createOutputChannel('spvopt');
    const restartInTurn = () => {
        restarting = restarting.then(() => restart(log)).catch((error) => log.appendLine(String(error)));
    };
    context.subscriptions.push(log, vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration('spvopt')) restartInTurn();
    }));
    restartInTurn();
}

module.exports = { activate, deactivate: () => restarting.then(stop) };

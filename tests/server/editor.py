"""An editor on pytest-lsp's client, which holds each of the server's answers against the client's capabilities."""

import asyncio
import os
import re
import sys
from contextlib import asynccontextmanager

from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities

from tests.cli.samples import ROOT

_PATIENCE = 120  # seconds, after which an answer that has not come fails the test


class Editor:
    def __init__(self, client):
        self.client = client
        self.texts, self.versions = {}, {}

    def open(self, uri, text, language="markdown"):
        self.texts[uri], self.versions[uri] = text, 1
        item = types.TextDocumentItem(uri, language, 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, uri, text):
        self.texts[uri] = text
        self.versions[uri] += 1
        document = types.VersionedTextDocumentIdentifier(version=self.versions[uri], uri=uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def save(self, uri):
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(uri)))

    def close(self, uri):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))

    async def pushed(self):
        """The next diagnostics that the server sends."""
        waiting = self.client.wait_for_notification(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        return await asyncio.wait_for(waiting, _PATIENCE)

    async def pulled(self, uri):
        params = types.DocumentDiagnosticParams(types.TextDocumentIdentifier(uri))
        return list((await asyncio.wait_for(self.client.text_document_diagnostic_async(params), _PATIENCE)).items)

    async def marks(self, uri):
        everything = types.Range(types.Position(0, 0), types.Position(10**6, 0))
        params = types.InlayHintParams(types.TextDocumentIdentifier(uri), everything)
        return await asyncio.wait_for(self.client.text_document_inlay_hint_async(params), _PATIENCE)

    async def labels(self, uri):
        return "".join(mark.label for mark in await self.marks(uri))

    async def hover(self, uri, line, character):
        params = types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(line, character))
        answer = await self.client.text_document_hover_async(params)
        return answer and answer.contents.value

    async def actions(self, uri, line):
        cursor = types.Range(types.Position(line, 0), types.Position(line, 0))
        params = types.CodeActionParams(types.TextDocumentIdentifier(uri), cursor, types.CodeActionContext([]))
        return await self.client.text_document_code_action_async(params)

    async def choose(self, uri, line, start_of_title):
        (action,) = [each for each in await self.actions(uri, line) if each.title.startswith(start_of_title)]
        (edit,) = action.edit.changes[uri]
        text = self.texts[uri]
        self.type(uri, text[: offset(text, edit.range.start)] + edit.new_text + text[offset(text, edit.range.end) :])


def offset(text, position):
    """As the protocol counts: in UTF-16, with three kinds of line end."""
    start = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))][position.line]
    return start + len(text[start:].encode("utf-16-le")[: 2 * position.character].decode("utf-16-le"))


@asynccontextmanager
async def editor(*arguments, capabilities=None):
    command = [sys.executable, "-m", "derivations", "server", *arguments]
    client = await ClientServerConfig(command, server_env=os.environ | {"PYTHONPATH": str(ROOT)}).start()
    client.feature(types.WORKSPACE_INLAY_HINT_REFRESH)(lambda params: None)
    await client.initialize_session(types.InitializeParams(capabilities or client_capabilities("visual-studio-code")))
    try:
        yield Editor(client)
    finally:
        await client.shutdown_session()
        await client.stop()
    assert client._server.returncode == 0

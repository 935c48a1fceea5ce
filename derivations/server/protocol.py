"""The messages that the server answers, and those that it sends."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from derivations.version import __version__

from .actions import actions
from .checking import Buffer, Checked, Checker
from .session import Session
from .showing import View

_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
_FEATURES: list[tuple[str, object, Callable[..., Any]]] = []

Handler = TypeVar("Handler", bound=Callable[..., Any])


class Server(LanguageServer):
    def __init__(self, no_cache: bool) -> None:
        # Whole texts, because pygls would take a form feed for the end of a line, and misplace the edits after it.
        super().__init__("derivations", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.session = Session(Checker(no_cache), self._announce)
        self.was_asked_to_end = False
        self.pulled: set[str] = set()  # pushing to these as well would show each finding twice
        for method, options, handler in _FEATURES:
            self.feature(method, options)(handler)

    def client_can(self, capability: str) -> bool:
        return bool(get_capability(self.client_capabilities, capability))

    async def view(self, uri: str, in_part: bool = False) -> View | None:
        checked = await self.session.checked(uri, in_part)
        return View(uri, checked, self.workspace.position_codec) if checked else None

    def publish(self, uri: str, diagnostics: list[types.Diagnostic]) -> None:
        version = self.workspace.get_text_document(uri).version
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))

    def shutdown(self) -> None:
        self.session.end()
        super().shutdown()  # type: ignore[no-untyped-call]

    def _announce(self, uri: str, checked: Checked, is_unedited: bool) -> None:
        """An editor asks again by itself only about the buffer that was edited."""
        if uri not in self.pulled:
            self.publish(uri, View(uri, checked, self.workspace.position_codec).diagnostics())
        elif is_unedited and self.client_can("workspace.diagnostics.refresh_support"):
            self.workspace_diagnostic_refresh(None)
        if is_unedited and self.client_can("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)


def _on(method: str, options: object = None) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        _FEATURES.append((method, options, handler))
        return handler

    return register


def _path(uri: str) -> Path | None:
    path = to_fs_path(uri)
    return Path(path).resolve() if path else None


@_on(types.SHUTDOWN)
def _shut_down(ls: Server, params: None) -> None:
    ls.was_asked_to_end = True


@_on(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    _take(ls, params.text_document.uri)


@_on(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    _take(ls, params.text_document.uri)


def _take(server: Server, uri: str) -> None:
    document = server.workspace.get_text_document(uri)
    text = _HALF_A_CHARACTER.sub("\ufffd", document.source)
    server.session.edit(uri, Buffer(text, _path(uri), document.language_id in ("latex", "tex", "plaintex")))


@_on(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    """Not every editor watches files, so this is when changes on disk are seen at the latest."""
    ls.session.refresh_all()


@_on(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.session.close(params.text_document.uri)
    ls.pulled.discard(params.text_document.uri)
    ls.publish(params.text_document.uri, [])


@_on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _files_changed(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    ls.session.files_changed(_path(change.uri) for change in params.changes)


@_on(types.TEXT_DOCUMENT_DIAGNOSTIC, types.DiagnosticOptions(inter_file_dependencies=True, workspace_diagnostics=False))
async def _pull(ls: Server, params: types.DocumentDiagnosticParams) -> types.RelatedFullDocumentDiagnosticReport:
    uri = params.text_document.uri
    if uri not in ls.pulled and ls.client_can("text_document.diagnostic"):
        ls.pulled.add(uri)
        ls.publish(uri, [])
    view = await ls.view(uri, in_part=ls.client_can("workspace.diagnostics.refresh_support"))
    return types.RelatedFullDocumentDiagnosticReport(view.diagnostics() if view else [])


@_on(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
async def _actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    is_wanted = not params.context.only or types.CodeActionKind.QuickFix in params.context.only
    view = await ls.view(params.text_document.uri) if is_wanted else None
    return actions(view, params.range) if view else []


@_on(types.TEXT_DOCUMENT_INLAY_HINT)
async def _marks(ls: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    view = await ls.view(params.text_document.uri)
    return view.marks(params.range) if view else []


@_on(types.TEXT_DOCUMENT_HOVER)
async def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    view = await ls.view(params.text_document.uri)
    return view.hover(params.position) if view else None

"""Connect a Session to its web worker. frontend/src/worker.js calls `connect_worker`."""

import builtins
import importlib
import importlib.util
import json
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from typing import Any

from .session import Message, Session


class DownloadingFinder:
    """The last `sys.meta_path` finder. It downloads packs that the page did not prefetch."""

    def __init__(self, worker: Any) -> None:
        self._worker = worker

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not (packs := list(self._worker.getMissingPacks(name))):
            return None
        for pack in packs:
            if not self._worker.downloadPack(pack):
                raise ImportError(
                    f"{name} could not be downloaded. Check your connection and run the cell again."
                )
        importlib.invalidate_caches()
        return importlib.util.find_spec(name)


def connect_worker(worker: Any) -> Callable[[str], str]:
    """Return the function that maps a JSON request from the page to its JSON response."""

    def post_message(message: Message, buffers: Sequence[bytes]) -> None:
        worker.postMessage(json.dumps(message), *map(bytes, buffers))

    def dispatch_request(text: str) -> str:
        request = json.loads(text)
        if request["type"] == "run":
            importlib.invalidate_caches()  # A pack may have been installed since the last cell.
            return json.dumps(session.run_cell(request["code"]))
        session.send_widget_message(request["id"], request["data"])
        return "{}"

    session = Session(post_message)
    sys.meta_path.append(DownloadingFinder(worker))
    vars(builtins)["input"] = _reject_input
    # Every page needs this module, so import it while other packs are still downloading.
    importlib.import_module("linreg_lesson.explore")
    return dispatch_request


def _reject_input(prompt: object = "") -> str:
    raise RuntimeError("input() does not work on this website. Put the value in the cell instead.")

"""The process that runs a student's cells. It has neither the answer key nor the tests."""

import base64
import operator
import pickle
import sys
from typing import Any
lazy import resource  # not on Windows

from .child_process import serve_requests
from .serialization import serialize_value
from .shell import start_shell

_MAX_FILE_BYTES = 2**30
_ACTIONS: dict[str, Any] = {
    "call": operator.call,
    "attribute": getattr,
    "item": operator.getitem,
    "length": len,
    "items": list,
}


class _RequestHandler:
    def __init__(self) -> None:
        self.shell = start_shell()
        self.objects: list[object] = [self.shell.user_ns]

    def dispatch_request(self, request: dict[str, Any]) -> dict[str, Any]:
        try:
            return {"value": serialize_value(self._execute_request(request), self._register_object)}
        except BaseException as error:
            text = str(error)
            if isinstance(error, SyntaxError) and error.text:
                # `str(error)` names a temporary file, not the invalid line.
                text = f"{error.msg}: {error.text.strip()}"
            return {"error": [kind.__name__ for kind in type(error).__mro__], "text": text[:200]}

    def _execute_request(self, request: dict[str, Any]) -> object:
        if "megabytes" in request:
            _set_resource_limits(request["megabytes"])
            return None
        if "cell" in request:
            return self.shell.run_cell(request["cell"]).raise_error()  # type: ignore[no-untyped-call]
        # This pickle comes from the teacher's test, so it is safe to load.
        arguments, keywords = pickle.loads(base64.b64decode(request["arguments"]))
        return _ACTIONS[request["action"]](self.objects[request["handle"]], *arguments, **keywords)

    def _register_object(self, value: object) -> int:
        self.objects.append(value)
        return len(self.objects) - 1


def _set_resource_limits(megabytes: int) -> None:
    if sys.platform == "linux":
        limits = {resource.RLIMIT_AS: megabytes * 2**20, resource.RLIMIT_FSIZE: _MAX_FILE_BYTES}
        for kind, limit in limits.items():
            _, hard_limit = resource.getrlimit(kind)
            if hard_limit == resource.RLIM_INFINITY or limit < hard_limit:
                resource.setrlimit(kind, (limit, limit))


if __name__ == "__main__":
    serve_requests(_RequestHandler().dispatch_request)

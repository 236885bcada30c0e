"""The worker's interface to a student process: its variables, and proxies for its objects."""

import base64
import builtins
import sys
from collections.abc import Iterator
from typing import Any

import cloudpickle

from .child_process import ChildProcess
from .serialization import deserialize_value

# The status for each exception that the grading environment, not the student, may have caused.
_FAILURE_STATUSES = {
    "MemoryError": "out of memory",
    "ImportError": "missing package",
    "OSError": "missing file",
}


class StudentError(Exception):
    """An exception from student code. Instances also inherit its built-in type, for tests."""

    failure_status = ""


class RemoteNamespace:
    def __init__(self, child: ChildProcess, timeout: float) -> None:
        self.child, self.timeout = child, timeout

    def run_cell(self, cell: str) -> None:
        self._send_request({"cell": cell})

    def __getitem__(self, name: str) -> Any:
        return self.run_action(0, "item", name)

    def get(self, name: str, default: object = None) -> Any:
        return self.run_action(0, "attribute", "get")(name, default)

    def __contains__(self, name: str) -> bool:
        return bool(self.run_action(0, "attribute", "__contains__")(name))

    def run_action(
        self, handle: int, action: str, /, *arguments: object, **keywords: object
    ) -> Any:
        pickled = base64.b64encode(cloudpickle.dumps((arguments, keywords))).decode()
        return self._send_request({"handle": handle, "action": action, "arguments": pickled})

    def _send_request(self, request: dict[str, Any]) -> Any:
        reply = self.child.send_request(request, self.timeout)
        if "error" in reply:
            raise _rebuild_exception(
                [str(class_name) for class_name in reply["error"]], str(reply["text"])[:200]
            )
        return deserialize_value(reply["value"], self._create_proxy)

    def _create_proxy(self, handle: int, module: str, class_name: str, numbers: object) -> object:
        if numbers is not None:
            return numbers
        real_class = vars(sys.modules[module]).get(class_name) if module in sys.modules else None
        # The proxy has the real class's name, and passes `isinstance` if that class is loaded.
        members = (
            {"__class__": property(lambda _: real_class)} if isinstance(real_class, type) else {}
        )
        return type(class_name, (RemoteProxy,), members)(self, handle)


class RemoteProxy:
    def __init__(self, remote: RemoteNamespace, handle: int) -> None:
        self._remote, self._handle = remote, handle

    def __call__(self, *arguments: object, **keywords: object) -> Any:
        return self._remote.run_action(self._handle, "call", *arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # NumPy would trust __array_interface__ as a memory address.
            raise AttributeError(name)
        return self._remote.run_action(self._handle, "attribute", name)

    def __getitem__(self, key: object) -> Any:
        return self._remote.run_action(self._handle, "item", key)

    def __iter__(self) -> Iterator[Any]:
        yield from self._remote.run_action(self._handle, "items")

    def __len__(self) -> int:
        return int(self._remote.run_action(self._handle, "length"))

    def __bool__(self) -> bool:
        return True


def _rebuild_exception(class_names: list[str], text: str) -> StudentError:
    classes = [vars(builtins).get(name) for name in class_names]
    bases = [base for base in classes if isinstance(base, type) and issubclass(base, Exception)]
    bases = [
        base
        for base in bases
        if base is not Exception and not issubclass(base, UnicodeError | BaseExceptionGroup)
    ]
    failure_status = next(
        (_FAILURE_STATUSES[name] for name in class_names if name in _FAILURE_STATUSES), ""
    )
    members = {"failure_status": failure_status, "__str__": lambda _: text}
    error: StudentError = type(class_names[0].lstrip("_"), (*bases[:1], StudentError), members)()
    return error

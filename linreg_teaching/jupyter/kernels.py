"""A kernel manager whose traffic other users of this computer cannot read."""

import os
import secrets
import tempfile
from functools import cache

import zmq
from jupyter_server.services.kernels.kernelmanager import ServerKernelManager
from traitlets import default

HAS_UNIX_SOCKETS = os.name == "posix" and zmq.has("ipc")


@cache
def _get_socket_directory() -> tempfile.TemporaryDirectory[str]:
    # A socket's path may have about 100 characters, which Jupyter's runtime directory can exceed.
    return tempfile.TemporaryDirectory(prefix="linreg-", dir="/tmp")


class PrivateKernel(ServerKernelManager):
    """Uses Unix domain sockets where available, and otherwise encrypted TCP."""

    @default("transport")
    def _choose_transport(self) -> str:
        return "ipc" if HAS_UNIX_SOCKETS else "tcp"

    @default("transport_encryption")
    def _choose_encryption(self) -> str:
        return "auto" if self.transport == "tcp" and zmq.has("curve") else "disabled"

    def _ip_default(self) -> str:
        if self.transport == "tcp":
            return super()._ip_default()
        return f"{_get_socket_directory().name}/{secrets.token_hex(4)}"

"""Keep JupyterLab's token on, even for a user whose own Jupyter settings turn it off."""

import secrets

from jupyter_server.auth.identity import IdentityProvider
from traitlets import validate


class RequiredToken(IdentityProvider):
    @validate("token")
    def _replace_empty_token(self, proposal: dict[str, str]) -> str:
        return proposal["value"] or secrets.token_hex(24)

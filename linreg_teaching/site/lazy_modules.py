"""Rarely used modules, split from their libraries' packs to reduce download size and memory.

Importing one downloads its pack on demand.
"""

import re

COMMON_PACK, PREFETCHED_PACK = "extras", "scipy-statistics"
COMMON_PACK_DEPENDENTS = {"matplotlib", "openpyxl", "scipy"}  # Each is installed with it.
# A submodule installed before its library would make Python import the directory as a namespace
# package. NumPy is always installed, so only its submodules are in the common pack.
_MODULES_BY_PACK = {
    COMMON_PACK: """
        _pydatetime _pyio aifc bdb cgi cgitb configparser doctest ftplib http imaplib mailbox
        modulefinder multiprocessing nntplib optparse pdb pickletools plistlib poplib profile pstats
        pydoc smtplib socketserver sunau telnetlib tomllib trace wave wsgiref xml xmlrpc
        numpy.f2py numpy.fft numpy.linalg.lapack_lite numpy.testing
    """,
    "pandas-extras": """
        pandas._libs.sas pandas.io.formats.style pandas.io.formats.style_render
        pandas.plotting._matplotlib
    """,
    "matplotlib-extras": "fontTools",
    # Most lessons need only scipy.special. A page that imports these prefetches them.
    PREFETCHED_PACK: """
        scipy.fft scipy.integrate scipy.interpolate scipy.ndimage scipy.optimize scipy.spatial
        scipy.stats
    """,
    "scipy-extras": "scipy.cluster scipy.fftpack scipy.io scipy.misc scipy.odr scipy.signal",
    "scikit-learn-extras": """
        sklearn.cluster sklearn.datasets sklearn.decomposition sklearn.ensemble sklearn.manifold
        sklearn.neighbors sklearn.tree
    """,
}
PACK_BY_MODULE = {
    module: pack for pack, modules in _MODULES_BY_PACK.items() for module in modules.split()
}
ON_DEMAND_MODULES = {module for module, pack in PACK_BY_MODULE.items() if pack != PREFETCHED_PACK}
_MODULE_PATH = re.compile(
    r"lib/python[\d.]+/(?:site-packages/)?({})[./]".format(
        "|".join(PACK_BY_MODULE).replace(".", "/")
    )
)


def extract_lazy_modules(files: dict[str, bytes]) -> dict[str, dict[str, bytes]]:
    """Remove the lazy modules' files from `files`, and return them by module name."""
    extracted: dict[str, dict[str, bytes]] = {}
    for path in list(files):
        if match := _MODULE_PATH.match(path):
            extracted.setdefault(match[1].replace("/", "."), {})[path] = files.pop(path)
    return extracted

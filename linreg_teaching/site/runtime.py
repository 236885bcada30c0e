"""Package the Python runtime for the browser: Pyodide, the libraries and this package."""

import io
import json
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from pathlib import Path, PurePosixPath
from typing import Any

import linreg_lesson
from linreg_lesson.datasets import river
from linreg_lesson.paths import DATA

from . import bytecode, lazy_modules, packs
from .credits import Credit
from .pyodide import PYTHON_VERSION, VERSION, Pyodide, read_zip

COMPILED_LIBRARIES = ("numpy", "pandas", "scipy", "matplotlib", "scikit-learn", "statsmodels")
# Pure Python, so copied from the build environment. PURE_PYTHON_PACKS maps a pack's name to its
# distributions and its compiled dependencies.
_WIDGET_DISTRIBUTIONS = (
    "anywidget",
    "ipywidgets",
    "comm",
    "traitlets",
    "psygnal",
    "typing_extensions",
)
PURE_PYTHON_PACKS = {
    "widgets": (_WIDGET_DISTRIBUTIONS, ()),
    "charset-normalizer": (("charset_normalizer",), ()),
    "formulaic": (("formulaic", "interface_meta", "narwhals", "wrapt"), ("pandas", "scipy")),
    "openpyxl": (("openpyxl", "et_xmlfile"), ()),
}
_STDLIB_PATH = f"lib/python{PYTHON_VERSION}"
_SITE_PACKAGES_PATH = f"{_STDLIB_PATH}/site-packages"
_PYODIDE_LICENCE = (
    "Mozilla Public License 2.0. Its source is at https://github.com/pyodide/pyodide\n"
    "It includes CPython (Python Software Foundation License) and Emscripten (MIT License)."
)
_OPENBLAS_LICENCE = (
    b"BSD 3-Clause License. Copyright (c) 2011-2014, The OpenBLAS Project. All rights reserved.\n"
    b"Its terms, and those of LAPACK, which it includes, are at "
    b"https://github.com/OpenMathLib/OpenBLAS"
)


class Runtime:
    """`files` are written to the site. `manifest` maps each import to the packs that it needs."""

    def __init__(self, course: dict[str, bytes]) -> None:
        self._pyodide = pyodide = Pyodide()
        self.files: dict[str, bytes] = {}
        self.credits = [Credit("Pyodide", VERSION, _PYODIDE_LICENCE)]
        self.missing_libraries = [
            name for name in COMPILED_LIBRARIES if not pyodide.has_package(name)
        ]
        if "numpy" in self.missing_libraries:
            raise ValueError(f"{pyodide.directory} has no NumPy for Pyodide {VERSION}.")
        self.manifest: dict[str, Any] = {"indexPath": f"python/pyodide-{VERSION}/"}
        self.manifest |= {"packs": {}, "imports": {}}
        self._libraries: dict[str, dict[str, bytes]] = {}
        self._add_interpreter()
        available = (name for name in COMPILED_LIBRARIES if name not in self.missing_libraries)
        for name in dict.fromkeys(
            n for each in available for n in pyodide.resolve_dependencies(each)
        ):
            self._add_compiled_library(name)
        for name, (distributions, dependencies) in PURE_PYTHON_PACKS.items():
            if not set(dependencies) & set(self.missing_libraries):
                self._add_pure_python_pack(name, distributions, dependencies)
        self._split_lazy_modules()
        self._pack_libraries()
        self._pack_course(packs.map_runtime_files(_SITE_PACKAGES_PATH, course))

    def _split_lazy_modules(self) -> None:
        imports = self.manifest["imports"]
        for module, required_packs in imports.items():
            if lazy_modules.COMMON_PACK_DEPENDENTS.intersection(required_packs):
                imports[module] = [lazy_modules.COMMON_PACK, *required_packs]
        for files in list(self._libraries.values()):
            for module, module_files in lazy_modules.extract_lazy_modules(files).items():
                pack = lazy_modules.PACK_BY_MODULE[module]
                library = imports.get(module.partition(".")[0], []) if "." in module else []
                imports[module] = [*library, pack]
                self._libraries.setdefault(pack, {}).update(module_files)

    def _pack_libraries(self) -> None:
        """Pack each library with .pyc files in place of its .py files."""
        all_files = {path: data for each in self._libraries.values() for path, data in each.items()}
        code = bytecode.compile_sources(self._pyodide, "libraries", all_files)
        for name, files in self._libraries.items():
            files = {path + "c" * (path in code): code.get(path, files[path]) for path in files}
            self._add_pack(name, packs.pack_files(name, files))

    def _pack_course(self, course: dict[str, bytes]) -> None:
        """Pack `course` with both source and bytecode: a solution is displayed from its source."""
        files, tag = dict(course), f"cpython-{PYTHON_VERSION.replace('.', '')}"
        for name, code in bytecode.compile_sources(self._pyodide, "course", course).items():
            path = PurePosixPath(name)
            files[f"{path.parent}/__pycache__/{path.stem}.{tag}.pyc"] = code
        self._add_pack("course", packs.pack_files("course", files))

    def _add_pack(self, name: str, pack: packs.Pack) -> None:
        self.files[pack.path] = pack.data
        self.manifest["packs"][name] = {"path": pack.path, "size": len(pack.data)}

    def _add_interpreter(self) -> None:
        core = self._pyodide.core
        self._add_pack("interpreter", packs.pack_bytes("interpreter", core["pyodide.asm.wasm"]))
        self._libraries["stdlib"] = packs.map_runtime_files(
            _STDLIB_PATH, read_zip(core["python_stdlib.zip"])
        )
        zipfile.ZipFile(empty_zip := io.BytesIO(), "w").close()
        loader_files = {
            "pyodide.js": core["pyodide.mjs"],  # Some servers have no MIME type for .mjs.
            "pyodide.asm.js": core["pyodide.asm.js"],
            "python_stdlib.zip": empty_zip.getvalue(),
            "pyodide-lock.json": json.dumps(self._pyodide.lock | {"packages": {}}).encode(),
        }
        self.files |= {
            self.manifest["indexPath"] + name: data for name, data in loader_files.items()
        }

    def _add_compiled_library(self, name: str) -> None:
        entry, files = self._pyodide.packages[name], self._pyodide.read_package(name)
        if name == "openblas":
            files = {f"openblas/{path}": data for path, data in files.items()}
            files["openblas/LICENSE"] = _OPENBLAS_LICENCE
        self._libraries[name] = packs.map_runtime_files(_SITE_PACKAGES_PATH, files)
        required_packs = self._pyodide.resolve_dependencies(name)
        self.manifest["imports"] |= dict.fromkeys(entry["imports"], required_packs)
        self.credits.append(Credit.from_files(name, entry["version"], files))

    def _add_pure_python_pack(
        self, name: str, distributions: Iterable[str], dependencies: Iterable[str]
    ) -> None:
        files: dict[str, bytes] = {}
        dependency_packs = [
            each
            for dependency in dependencies
            for each in self._pyodide.resolve_dependencies(dependency)
        ]
        for distribution in distributions:
            files |= (distribution_files := _read_distribution(distribution))
            self.credits.append(
                Credit.from_files(distribution, metadata.version(distribution), distribution_files)
            )
            self.manifest["imports"][distribution] = list(dict.fromkeys([*dependency_packs, name]))
        self._libraries[name] = packs.map_runtime_files(_SITE_PACKAGES_PATH, files)


def collect_course_files() -> dict[str, bytes]:
    """Return linreg_lesson, its data, the river record if available, and the kernel, by path."""
    package = Path(linreg_lesson.__file__).parent
    kernel = Path(__file__).with_name("kernel")
    code = [path for path in package.rglob("*") if path.suffix in (".py", ".js", ".css")]
    files = {path.relative_to(package).as_posix(): path for path in code}
    files |= {f"data/{path.name}": path for path in DATA.glob("*.csv")}
    with suppress(river.RecordNotFoundError):
        files[f"data/{river.FILE_NAME}"] = river.find_cuyahoga_path()
    contents = {name: path.read_bytes() for name, path in sorted(files.items())}
    contents["notebooks/.keep"] = b""  # paths.py detects an installed package by this directory.
    kernel_files = [*kernel.glob("*.py"), *(each / "__init__.py" for each in kernel.parents[:2])]
    return {f"linreg_lesson/{name}": data for name, data in contents.items()} | {
        path.relative_to(kernel.parents[2]).as_posix(): path.read_bytes()
        for path in sorted(kernel_files)
    }


def _read_distribution(name: str) -> dict[str, bytes]:
    """Return the files of the installed distribution `name`, without native extensions."""
    return {
        file.as_posix(): file.read_binary()
        for file in metadata.files(name) or []
        if ".." not in file.parts
        and file.suffix not in (".so", ".pyd", ".pyc")
        and file.name not in ("INSTALLER", "direct_url.json")
    }

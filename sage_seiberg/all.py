"""
Sage's global names together with this package's, in either kind of Sage.

``from sage_seiberg.all import *`` sets up a session, and the doctests run in this namespace.
"""

from importlib import import_module as _import_module

import sage_seiberg as _package
from sage_seiberg.face.sage_loader import load as _load

_namespaces = [_load()]
if not hasattr(_namespaces[0], "plot"):  # the modular Sage keeps its plotting names apart
    _namespaces.insert(0, _import_module("sage.plot.all"))
if not hasattr(_namespaces[-1], "var"):  # and its symbolic ones, which are slow to load
    _lazy_import = _import_module("sage.misc.lazy_import").lazy_import
    _lazy_import("sage.calculus.var", "var", namespace=globals())
    _lazy_import("sage.symbolic.ring", "SR", namespace=globals())
for _namespace in _namespaces:
    globals().update({name: value for name, value in vars(_namespace).items() if not name.startswith("_")})
globals().update({name: getattr(_package, name) for name in ["theories", *_package._SAGE_FACING]})

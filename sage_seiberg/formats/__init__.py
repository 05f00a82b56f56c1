"""Quivers and duality paths in files."""

from sage_seiberg.formats.certificate import Certificate
from sage_seiberg.formats.files import FORMATS, dumps, loads, read, read_one, write
from sage_seiberg.formats.records import Entry, from_record, to_record

__all__ = [
    "FORMATS",
    "Certificate",
    "Entry",
    "dumps",
    "from_record",
    "loads",
    "read",
    "read_one",
    "to_record",
    "write",
]

"""The exit codes. A command exits with the member itself: ``main`` takes a bare 1 for a failure."""

from enum import IntEnum


class Exit(IntEnum):
    DUAL = 0
    NOT_DUAL = 1
    ERROR = 2
    UNKNOWN = 3
    FALSE_CERTIFICATE = 4
    INTERRUPTED = 130  # these two are what a shell reports for SIGINT and SIGPIPE
    CLOSED_PIPE = 141

"""Every log format by name. The first that recognises a file reads it."""

from collections.abc import Mapping

from attribution.formats import rashomon, who_and_when
from attribution.formats.log_format import LogFormat

LOG_FORMATS: Mapping[str, LogFormat] = {
    log_format.name: log_format
    for log_format in (
        rashomon.FORMAT,
        who_and_when.FORMAT,
    )
}

"""Names in exported tables: text to a spreadsheet, and the same name when read back."""

import re
from urllib.parse import quote, unquote

SUMMARY_ROW = re.compile(r"(grand )?totals?:?|sum|mean|average", re.IGNORECASE)

# Formulas, comment marks, the escape itself, what trimming or a line break would spoil, and what
# pandas takes for a missing value.
_UNSAFE = re.compile(r"^(?!-\d+\Z)[=+\-@'#%/`\s]|\s\Z|[\x00-\x1f]|^(?i:|na|n/a|nan|null|none|<na>)\Z")
_ENCODED = re.compile(r"[%\x00-\x1f]|\s\Z")


def escape(name: str) -> str:
    if _UNSAFE.search(name) or SUMMARY_ROW.fullmatch(name):
        return "'" + _ENCODED.sub(lambda found: quote(found[0]), name)
    return name


def unescape(cell: str) -> str:
    return unquote(cell[1:]) if cell.startswith("'") else cell

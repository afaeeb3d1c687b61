"""Every failure to read a file becomes one message that names the file."""

from __future__ import annotations

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sbi_dash.errors import InputError
from sbi_dash.spikes.questions import Question
from sbi_dash.spikes.wording import shortened


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Only the base name is shown, since the folder may be the server's own."""
    name = shortened(path.name, 120)
    try:
        yield
    except Question as question:
        raise Question(f"{name}: {question.problem}", question.option, question.choices) from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except (FileNotFoundError, PermissionError) as error:
        raise InputError(f"{name}: {error.strerror}.") from None
    except MemoryError:
        raise InputError(f"{name}: There is not enough memory to read it.") from None
    except Exception as error:  # On a damaged file each parser raises its own kinds, IndexError among them.
        cause = shortened(str(error).replace(str(path), path.name), 200) or type(error).__name__
        raise InputError(f"{name}: The file is damaged or cut short ({cause}).") from error


@contextmanager
def reading(place: str) -> Iterator[None]:
    """Say where a library failed, in place of its own wording, which is about its insides."""
    try:
        yield
    except (InputError, MemoryError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise InputError("The temporary directory has no room to unpack it.") from None
        raise damaged(f"{shortened(place, 120)} cannot be read") from error


def damaged(how: str) -> InputError:
    return InputError(f"The file is damaged or cut short: {how}. Copy or export it again.")

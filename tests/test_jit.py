import shutil
import subprocess
import sys
from pathlib import Path

import sbi_dash

CALLER = """
from sbi_dash.jit import jit
from sbi_dash.piece import piece

@jit
def whole():
    return piece()
"""
PIECE = "from sbi_dash.jit import inline\n@inline\ndef piece():\n    return {}\n"
ASK = "from sbi_dash.caller import whole; print(whole(), len(whole.stats.cache_hits))"


def test_a_kernel_is_kept_until_code_that_it_calls_changes(tmp_path):
    package = tmp_path / "sbi_dash"
    package.mkdir()
    shutil.copy(Path(sbi_dash.__file__).with_name("jit.py"), package)
    (package / "__init__.py").touch()
    (package / "caller.py").write_text(CALLER)
    answers = []
    for value in (1, 1, 2):
        (package / "piece.py").write_text(PIECE.format(value))
        answers.append(subprocess.check_output([sys.executable, "-B", "-c", ASK], cwd=tmp_path, text=True))
    assert answers == ["1 0\n", "1 1\n", "2 0\n"]

"""Independent tasks on several cores or machines."""

from sbi_dash.parallel.tasks import run_tasks
from sbi_dash.parallel.workers import Workers, cores

__all__ = ["Workers", "cores", "run_tasks"]

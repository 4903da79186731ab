"""The Python interface's subprocess: reads a pickled request, and writes a pickled response."""

import os
import pickle
import sys
from typing import Any

from analysis.errors import InputError
from why_sigmoid import jobs
from why_sigmoid.tuning import tune_process


def run_job(job_name: str, source: Any, options: dict[str, Any]) -> Any:
    """Return the job's result, or a built-in exception for the calling process to raise."""
    try:
        return getattr(jobs, job_name)(source, **options)
    except InputError as error:
        return ValueError(str(error))
    except MemoryError as error:
        return MemoryError(str(error))
    except OSError as error:
        return OSError(*error.args[:2], error.filename) if error.errno else OSError(str(error))


def main() -> None:
    tune_process()
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as response_file:
        # Redirect stdout, so that output from a scene or a worker cannot corrupt the response.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        pickle.dump(run_job(*pickle.load(sys.stdin.buffer)), response_file)


if __name__ == "__main__":
    main()

"""An error in a reader's code, told in two lines: where it was, and what it was."""

import traceback

LONGEST = 300  # characters of a message, or of a value that is shown


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[:LONGEST]}…"


def explained(error: BaseException, file: str) -> str:
    """The last line of `file` that ran before an error, if any did, and the error's message."""
    trace = traceback.TracebackException.from_exception(error)
    lines = [(frame.lineno, frame.line) for frame in trace.stack if frame.filename == file]
    if isinstance(error, SyntaxError):
        lines += [(error.lineno, error.text)] if error.filename == file else []
        message = f"{type(error).__name__}: {error.msg}"
    else:
        message = "".join(trace.format_exception_only())
    place = [f"Line {number}: {(text or '').strip()}" for number, text in lines[-1:]]
    return "\n".join(shortened(part.strip()) for part in [*place, message])

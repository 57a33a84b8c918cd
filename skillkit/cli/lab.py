"""`skillkit lab`: open the first lesson in JupyterLab, with Jupyter's token left on."""

import argparse
from pathlib import Path

from skillkit import course
from skillkit.atomic import write_atomically
from skillkit.errors import DefinitionError
from skillkit.local.server import share_with_children
from skillkit.views.language import LANGUAGES

FIRST_LESSON = "01_first_call.ipynb"
OWN_FOLDER = Path("skillkit-course")
COURSE_FILES = ("*.ipynb", "recordings/*.json", "zh/*.ipynb", "conftest.py", "sanitize.cfg")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", choices=LANGUAGES, default="en", help="the edition to open")
    parser.add_argument(
        "--folder",
        type=Path,
        help=f"work on a copy in this folder (default outside a clone: {OWN_FOLDER})",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument("--port", type=int)
    parser.add_argument("jupyter", nargs="*", help="after --, more options for JupyterLab")


def main(args: argparse.Namespace) -> int:
    try:
        from jupyterlab.labapp import LabApp
    except ImportError:
        raise DefinitionError(
            'The course needs Jupyter. In the project\'s folder: pip install ".[course]"'
        ) from None
    if course.IN_CLONE and not args.folder:
        root, lessons = course.NOTEBOOKS.parent, course.NOTEBOOKS  # the source is a click away
    else:
        root = lessons = (args.folder or OWN_FOLDER).expanduser().resolve()
        copied = copy_course(lessons)
        print(f"The course is in {lessons} ({copied} files added, none replaced).", flush=True)
    first = lessons / ("" if args.lang == "en" else args.lang) / FIRST_LESSON
    options = [
        f"--ServerApp.root_dir={root}",
        f"--LabApp.default_url=/lab/tree/{first.relative_to(root).as_posix()}",
        "--allow-root",  # in a container there is often no other user
        *(["--no-browser"] if args.no_browser else []),
        *([] if args.port is None else [f"--port={args.port}"]),
    ]
    share_with_children()  # or each kernel would load gigabytes of its own
    LabApp.launch_instance([*options, *args.jupyter])  # type: ignore[no-untyped-call]
    return 0


def copy_course(folder: Path) -> int:
    """Add the course's files that the folder lacks, and count them. None is ever replaced."""
    sources = [path for pattern in COURSE_FILES for path in course.NOTEBOOKS.glob(pattern)]
    targets = {source: folder / source.relative_to(course.NOTEBOOKS) for source in sources}
    try:
        missing = {source: target for source, target in targets.items() if not target.exists()}
        for source, target in missing.items():
            write_atomically(target, source.read_text(encoding="utf-8"))
    except OSError as error:
        raise DefinitionError(
            f"Can't copy the course to {folder}: {error.strerror}. Choose another --folder."
        ) from None
    return len(missing)

"""`skillkit lab`: open the first lesson in JupyterLab, with Jupyter's token left on."""

import argparse
import os
import sys
from pathlib import Path

from skillkit import course
from skillkit.course.copies import REPLACED, Changes, copy_course
from skillkit.errors import DefinitionError
from skillkit.views.language import LANGUAGES, tr, use
from skillkit.views.saving import KEEP_PICTURES

FIRST_LESSON = "01_first_call.ipynb"
OWN_FOLDER = Path("skillkit-course")
# It changes only the default, so a language that is chosen in the Settings menu still wins.
CHINESE_MENUS = Path(course.__file__).with_name("jupyter_zh")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lang", choices=LANGUAGES, default="en", help="of the lessons and menus")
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
    from skillkit.local.server import share_with_children  # an optional extra

    use(args.lang)
    if course.IN_CLONE and not args.folder:
        root, lessons = course.NOTEBOOKS.parent, course.NOTEBOOKS  # the source is a click away
    else:
        root = lessons = (args.folder or OWN_FOLDER).expanduser().resolve()
        _report(lessons, copy_course(lessons))
    first = lessons / ("" if args.lang == "en" else args.lang) / FIRST_LESSON
    options = [
        f"--ServerApp.root_dir={root}",
        f"--LabApp.default_url=/lab/tree/{first.relative_to(root).as_posix()}",
        "--ServerApp.jpserver_extensions=skillkit.recording.open_tabs=True",
        KEEP_PICTURES,
        "--allow-root",  # in a container there is often no other user
        *(["--no-browser"] if args.no_browser else []),
        *([] if args.port is None else [f"--port={args.port}"]),
    ]
    if args.lang == "zh":
        folders = [os.environ.get("JUPYTER_CONFIG_PATH"), str(CHINESE_MENUS)]
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))
    share_with_children()  # or each kernel would load gigabytes of its own
    LabApp.launch_instance([*options, *args.jupyter])  # type: ignore[no-untyped-call]
    return 0


def _report(folder: Path, changes: Changes) -> None:
    counts = {"added": len(changes.added), "refreshed": len(changes.refreshed)}
    print(
        tr(
            "The course is in {folder} ({added} files added, {refreshed} refreshed).",
            folder=folder,
            **counts,
        )
    )
    if changes.outdated:
        print(tr("These have a newer version, but you edited them, so they are kept:"))
        print(*(f"  {name}" for name in changes.outdated), sep="\n")
        print(tr("To get a new one, rename yours and run `skillkit lab` again."))
    for name in [*changes.removed, *changes.replaced]:
        new = ", ".join(f"{each}.ipynb" for each in REPLACED[Path(name).stem])
        if name in changes.removed:
            print(
                tr(
                    "{name} is replaced by {new}. It had no edits, so it is removed.",
                    name=name,
                    new=new,
                )
            )
        else:
            print(
                tr("{name} is replaced by {new}. You edited it, so it is kept.", name=name, new=new)
            )
    sys.stdout.flush()

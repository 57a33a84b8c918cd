"""`skillkit train`: teach a tiny model your own skills."""

import argparse

from skillkit.define.files import load_skills
from skillkit.training.recipe import BASE, REWORDINGS, ROWS, prepare, train


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--skills", required=True, metavar="FILE", help="the skills to learn")
    add("--examples", required=True, nargs="+", action="extend", metavar="CASES", help="or runs")
    add("--out", required=True, metavar="FILE.gguf", help="its work goes in FILE.training")
    add("--test", metavar="CASES", help="default: wordings that are kept out of training")
    add("--model", metavar="NAME", help="rewords the examples (default: SKILLKIT_MODEL, or local)")
    each = "for each skill (default: %(default)s)"
    add("--rewordings", type=int, default=REWORDINGS, metavar="N", help=f"requests {each}")
    add("--rows", type=int, default=ROWS, metavar="N", help=f"rows to train on {each}")
    add("--base", default=BASE, metavar="NAME", help="a SmolLM2 model (default: %(default)s)")
    others = ["base", "local"]
    add("--against", nargs="*", default=others, metavar="NAME", help="default: base local")
    add("--prepare", action="store_true", help="only write the training set, to read or edit it")
    parser.epilog = "After an interruption, the same command goes on from where it stopped."


def main(args: argparse.Namespace) -> int:
    given = load_skills(args.skills), args.examples, args.out
    options = {name: getattr(args, name) for name in ("model", "test", "rewordings", "rows")}
    if args.prepare:
        print(f"Wrote {prepare(*given, **options)}. To train on it, leave out --prepare.")
    else:
        print(train(*given, **options, base=args.base, against=args.against))
    return 0

"""`skillkit setup`: get the built-in model ahead of its first use."""

import argparse

from skillkit import local


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        nargs="?",
        metavar="FILE",
        help="a copy of the model's GGUF file, or its checkpoint's folder (default: download it)",
    )
    parser.add_argument("--model", metavar="NAME", default="local", help="such as local:smollm2")


def main(args: argparse.Namespace) -> int:
    print(f"The model is ready: {local.setup(args.model, args.source)}")
    print("To set up a machine that has no network, copy that file to it: skillkit setup FILE")
    return 0

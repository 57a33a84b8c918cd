"""Check skills' definitions for what would mislead a model."""

import argparse

from skillkit.choose.lint import lint
from skillkit.choose.tokens import budget
from skillkit.define.files import load_skills


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="skills in Python, JSON or YAML")
    parser.add_argument("--budget", action="store_true", help="show what each costs in tokens")


def main(args: argparse.Namespace) -> int:
    skills = [skill for path in args.files for skill in load_skills(path)]
    findings = lint(skills)
    for finding in findings:
        print(finding)
    if args.budget:
        print(budget(skills))
    errors = sum(finding.severity == "error" for finding in findings)
    print(f"Skills: {len(skills)}. Errors: {errors}. Warnings: {len(findings) - errors}.")
    return 1 if findings else 0

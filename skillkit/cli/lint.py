"""Check skills' definitions for what would mislead a model."""

import argparse

from skillkit.choose.lint import Finding, lint
from skillkit.choose.tokens import budget
from skillkit.define.files import load_skills
from skillkit.define.skill import Skill
from skillkit.views.language import LANGUAGES, tr, use
from skillkit.views.messages import translate


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="anything that --skills takes")
    parser.add_argument("--base-url", metavar="URL", help="of an OpenAPI document's service")
    parser.add_argument("--budget", action="store_true", help="show what each costs in tokens")
    parser.add_argument("--lang", choices=LANGUAGES, default="en", help="of the findings")


def main(args: argparse.Namespace) -> int:
    use(args.lang)
    skills: list[Skill] = []
    findings = []
    for path in args.files:
        with load_skills(path, **{"base_url": args.base_url} if args.base_url else {}) as loaded:
            skills += loaded
        findings += [Finding(name, "skipped", why, "error") for name, why in loaded.skipped.items()]
    findings += lint(skills)
    for finding in findings:
        print(translate(str(finding), "finding"))
    if args.budget:
        print(budget(skills))
    errors = sum(finding.severity == "error" for finding in findings)
    counts = {"skills": len(skills), "errors": errors, "warnings": len(findings) - errors}
    print(tr("Skills: {skills}. Errors: {errors}. Warnings: {warnings}.", **counts))
    return 1 if findings else 0

"""The commands that give students their notebooks."""

import os
from pathlib import Path
from typing import Annotated

import typer

from coursepack.commands.common import Root, opened, refusals, say
from coursepack.errors import Refusal

Practice = Annotated[
    bool, typer.Option("--practice", help="The edition with every test and worked solution.")
]
Only = Annotated[
    list[str] | None, typer.Option(metavar="ASSIGNMENT", help="Just this one. May be repeated.")
]


def lab(context: typer.Context, practice: Practice = False, root: Root = Path()) -> None:
    """Copy the notebooks to DIR (work/, or practice/) and open JupyterLab. Overwrites nothing."""
    from coursepack.editions.lab import copy_missing, open_lab, released_files

    options, target = list(context.args), root / ("practice" if practice else "work")
    if options and not options[0].startswith("-"):
        target = Path(options.pop(0))
    with refusals():
        if practice:
            with opened(root) as course:
                from coursepack.editions.edition import edition

                new = copy_missing(edition(course, course.assignments(), practice), target)
            _holds_answers(target)
        else:
            new = copy_missing(released_files(root), target)
        say(f"Copied {len(new)} new notebooks to {target}.")
        if new and not any("default_url" in option for option in options):
            options.append(f"--LabApp.default_url=/lab/tree/{new[0]}")
        raise typer.Exit(open_lab(root, target, options))


def release(
    check: Annotated[bool, typer.Option("--check", help="Change nothing; fail if stale.")] = False,
    bundle: Annotated[Path | None, typer.Option(help="Also write the students' zip here.")] = None,
    standalone: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write notebooks that each run alone.")
    ] = None,
    practice: Practice = False,
    only: Only = None,
    root: Root = Path(),
) -> None:
    """Generate notebooks/ from solutions/, and on request either edition to hand out."""
    with opened(root) as course:
        from coursepack.editions import marked
        from coursepack.editions.bundle import write_bundle
        from coursepack.editions.standalone import write_standalone

        if practice and not (bundle or standalone):
            raise Refusal(
                "notebooks/ never holds answers. Add --bundle FILE.zip or --standalone DIR to "
                "--practice."
            )
        assignments = sorted({*only}) if only else course.assignments()
        for path in marked.release(course, assignments, check):
            say(f"Wrote {os.path.relpath(path, course.root)}.")
        count = sum(len(course.masters(assignment)) for assignment in assignments)
        say(
            f"All {count} notebooks are up to date." if count > 1 else "The notebook is up to date."
        )
        if bundle:
            write_bundle(course, assignments, practice, bundle)
            say(f"Wrote {bundle}.")
            if practice:
                _holds_answers(bundle)
        if standalone:
            others = write_standalone(course, assignments, practice, standalone)
            say(f"Wrote {count} stand-alone notebooks to {standalone}.")
            for path in others:
                say(f"{path} is from an earlier release, and was left as it is.")
            if practice:
                _holds_answers(standalone)


def book(
    target: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new folder, or an earlier book.")
    ],
    only: Only = None,
    root: Root = Path(),
) -> None:
    """Build the course as a web site, with its worked solutions. Publishes nothing."""
    with opened(root) as course:
        from coursepack.editions.book.build import build_book

        say("Running the notebooks and drawing their explorers. The whole course takes minutes.")
        build_book(course, sorted({*only}) if only else course.assignments(), target, say)
        say(f"Wrote the book. Open {target / 'index.html'} in a browser.")
        _holds_answers(target)


def _holds_answers(path: Path) -> None:
    say(f"{path} holds the answers: every test, and the worked solutions.")

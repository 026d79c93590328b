import textwrap

import click

from tashif.errors import MissingDependencyError


@click.command()
def command() -> None:
    """Check the installation, and say how to mend it."""
    from tashif.cli.doctor import examine

    broken = []
    for finding in examine():
        state = "ok" if finding.works else "MISSING" if finding.required else "absent"
        detail = textwrap.indent(finding.detail, " " * 30).lstrip()
        click.echo(f"{state:<8}{finding.subject:<22}{detail}")
        if finding.required and not finding.works:
            broken.append(finding.subject)
    if broken:
        raise MissingDependencyError(f"Not ready: {', '.join(broken)}. The cures are above.")

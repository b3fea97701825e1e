"""The research kit's commands. They are loaded only when one is asked for, or help is."""

import typer

from lookplangraph.cli.options import ungrouped
from lookplangraph.cli.research import meshes
from lookplangraph.cli.research.bench import bench
from lookplangraph.cli.research.compare import compare
from lookplangraph.cli.research.pddl import pddl
from lookplangraph.cli.research.report import report
from lookplangraph.cli.research.versus import versus

app = typer.Typer(rich_markup_mode=None)
app.command()(ungrouped(bench))
app.command()(ungrouped(compare))
app.command()(versus)
app.command()(report)
app.command()(pddl)
app.add_typer(meshes.app, name="meshes")

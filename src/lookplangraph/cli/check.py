"""`lookplangraph check`: validates a scene file or a site's file, and sums it up."""

import json
from pathlib import Path
from typing import Annotated

import typer

from lookplangraph.cli import options
from lookplangraph.cli.map_files import open_map, some, summary
from lookplangraph.cli.terminal import plain, say
from lookplangraph.formats import load_domain, scene_to_data
from lookplangraph.formats.scenes.site_file import is_site_file
from lookplangraph.planners.site_check import declaration_warnings, map_warnings
from lookplangraph.scene.domain import Domain
from lookplangraph.versioning import FORMAT


def check(
    scene: Annotated[Path, typer.Argument(help="A scene file or a site's file, in YAML or JSON.")],
    site: options.SitePath = None,
    as_json: options.AsJson = False,
) -> None:
    """Check a scene file. With --json, print it as understood, with what was inferred."""
    if site is None and is_site_file(scene):
        _check_site(scene, as_json)
        return
    loaded = open_map(scene, site)
    for warning in (*declaration_warnings(loaded.domain), *map_warnings(loaded)):
        say("warning", warning, "yellow", stderr=as_json)
    if as_json:
        print(json.dumps(scene_to_data(loaded)))
        return
    print(plain(f"{scene} is a valid scene: {summary(loaded)}."))
    unplaced = [node.name for node in loaded.objects() if loaded.site(node.id) is None]
    if unplaced:
        print(plain(f"Place unknown: {some(unplaced)}."))
    _list_skills(loaded.domain)


def _check_site(path: Path, as_json: bool) -> None:
    domain = load_domain(path)
    for warning in declaration_warnings(domain):
        say("warning", warning, "yellow", stderr=as_json)
    if as_json:
        print(json.dumps({"format": FORMAT, **domain.site}))
        return
    print(plain(f"{path} is a valid site. To try it on a map: check SCENE --site {path}"))
    _list_skills(domain)


def _list_skills(domain: Domain) -> None:
    calls = []
    for skill in domain.site_skills:
        parameters = ", ".join(parameter.name for parameter in skill.takes)
        calls.append(f"{skill.verb}({parameters})")
    if calls:
        print(plain(f"The site's skills: {', '.join(calls)}."))

"""What was built against a released interface must work with today's library."""

import copy
import subprocess
from xml.etree.ElementTree import parse

import pytest

from helpers import ROOT, shell, tool
from surface import surface

ABI = ROOT / "tests" / "abi"
GROWABLE = [
    f"reel_{name}"
    for name in (
        *("info", "collector", "reader_options", "writer_options", "sample", "outcome"),
        *("format", "job", "batch", "progress", "output_context"),
        *("totals", "totals_report", "arrow_options"),
    )
]
each_release = pytest.mark.parametrize("release", sorted(ABI.glob("v*")))


def test_programs_of_the_second_release_run(user):
    release = ABI / "v2"
    user(f"cc -I {release}/include {release}/consumer.c -o consumer -L $libraries -lstackreel")
    assert user("./consumer") == (release / "consumer.txt").read_text()


@pytest.mark.parametrize("frozen", sorted(ABI.glob("v*/command.txt")))
def test_no_flag_key_or_column_has_gone(frozen):
    assert set(frozen.read_text().splitlines()) - surface() == set()


def test_programs_and_plugins_of_the_first_release_run(user):
    release = ABI / "v1"
    user(f"""
        cc -I {release}/include -shared -fPIC {release}/plugin.c -o plugin.so
        cc -I {release}/include {release}/consumer.c -o consumer -L $libraries -lstackreel
    """)
    assert user("./consumer; cat v1.txt") == "leaf:7 tid 6 at 2000\nkept 1 of 3\nv1: 1 samples\n"
    assert user("stackreel convert v1.reel --plugin plugin.so -f total") == "v1: 3 samples\n"


@pytest.fixture(scope="session")
def interface(tmp_path_factory, prefix):
    """Today's interface, as abidw describes it. A release stores this file."""
    folder = tmp_path_factory.mktemp("abi")
    script = f"""
        cmake -S {ROOT} -B . -DCMAKE_BUILD_TYPE=Debug
        cmake --build . --target stackreel_shared -j 2
        {tool("abidw")} --headers-dir {prefix}/include --drop-private-types --drop-undefined-syms \\
            --exported-interfaces-only --no-architecture --no-corpus-path --no-comp-dir-path \\
            --no-elf-needed --no-show-locs --short-locs libstackreel.so >interface.xml
    """
    shell(script, folder)
    return folder / "interface.xml"


def structs(tree):
    return [
        found for found in tree.iter("class-decl") if found.get("name") in GROWABLE and len(found)
    ]


def differs(old, new, folder):
    """Fields added at the end of a growable struct are cut off first. abidiff's own way of
    allowing them would also let it miss a field that moved."""
    sizes = {struct.get("name"): struct.get("size-in-bits") for struct in structs(old)}
    for struct in structs(new):
        size = int(sizes.get(struct.get("name"), struct.get("size-in-bits")))
        for member in struct.findall("data-member"):
            if int(member.get("layout-offset-in-bits")) >= size:
                struct.remove(member)
        struct.set("size-in-bits", str(min(size, int(struct.get("size-in-bits")))))
    for struct in [*structs(old), *structs(new)]:
        struct.attrib.pop("naming-typedef-id", None)  # a tag may be added, to point to itself
    old.write(folder / "old.xml")
    new.write(folder / "new.xml")
    command = f"{tool('abidiff')} --no-added-syms --no-default-suppression old.xml new.xml"
    return subprocess.run(command.split(), cwd=folder, check=False).returncode != 0


@each_release
def test_abidiff_finds_no_break(interface, release, tmp_path):
    assert not differs(parse(release / "interface.xml"), parse(interface), tmp_path)


@pytest.mark.parametrize("is_appended", [True, False])
def test_a_field_may_be_added_only_at_the_end(interface, tmp_path, is_appended):
    changed = parse(interface)
    for struct in structs(changed):
        size = struct.get("size-in-bits")
        added = copy.deepcopy(struct[-1])
        added[0].set("name", "added")
        struct.append(added)
        struct[-1 if is_appended else 1].set("layout-offset-in-bits", size if is_appended else "72")
        struct.set("size-in-bits", str(int(size) + 64))
    assert differs(parse(interface), changed, tmp_path) != is_appended

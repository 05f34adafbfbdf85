"""What was built against a released interface must work with today's library."""

import pytest

from helpers import ROOT, shell, tool

ABI = ROOT / "tests" / "abi"
each_release = pytest.mark.parametrize("release", sorted(ABI.glob("v*")))


@each_release
def test_old_programs_and_plugins_run(user, release):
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


def compare(old, new):
    flags = f"--no-added-syms --no-default-suppression --suppressions {ABI}/allowed.suppr"
    return shell(f"{tool('abidiff')} {flags} {old} {new} || echo differs", new.parent)


@each_release
def test_abidiff_finds_no_break(interface, release):
    assert "differs" not in compare(release / "interface.xml", interface)


def test_abidiff_would_find_a_break(interface):
    broken = interface.with_name("broken.xml")
    broken.write_text(interface.read_text().replace("offset-in-bits='64'", "offset-in-bits='72'"))
    assert "differs" in compare(interface, broken)

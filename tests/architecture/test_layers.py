"""Holds the sources to the architecture that the docs describe."""

import functools
import graphlib
import json
import re
import unittest
from collections import Counter, defaultdict
from pathlib import PurePosixPath

from support import tools

# Each may include those of a lower rank.
RANKS = {"base": 0, "spirv": 1, "debuginfo": 2, "opt": 3, "protocol": 4, "server": 5, "clients": 5}
MOST_SOURCES = 25
PASS_FOLDERS = ("opt/passes/", "opt/rules/", "opt/transforms/", "opt/analysis/", "opt/fold/")
IR_MUTATORS = re.compile(r"\b(ir_(set_operand|append\w*|swap_remove_operand|replace_uses|add_global|detach|erase|"
                         r"\w*link_operands|clone_\w+|make|new)|list_(insert|remove)|debug_\w+|"
                         r"cfg_(add_block|connect|release|redirect|disconnect|move_successors|set_header|prune))\(|"
                         r"->(decorations|location|records) = ")
SYSTEM_SPECIFIC = re.compile(r'\bumask\(|"/(dev|proc|sys)/|kill\(-|uv_dlopen\(|<unistd\.h>')

# The first two decode and print scalars. The others add to a document that is JSON to begin with. No header shows it.
CJSON_USERS = ["protocol/json.c", "protocol/json_writer.c", "server/main.c", "server/rpc/openrpc.c"]

SOURCES = {path.relative_to(tools.ROOT).as_posix(): path.read_text()
           for layer in RANKS for path in sorted((tools.ROOT / layer).rglob("*.[ch]*"))
           if path.suffix in (".c", ".h", ".cpp", ".hpp")}
INCLUDES = {name: [header for header in re.findall(r'#include "(.+)"', text) if header in SOURCES]
            for name, text in SOURCES.items()}


def layer_of(name):
    return name.partition("/")[0]


def folder_of(name):
    return str(PurePosixPath(name).parent)


@functools.cache
def seen_from(name):
    return frozenset({name}.union(*map(seen_from, INCLUDES[name])))


def cycle_among(group_of):
    graph = defaultdict(set)
    for name, headers in INCLUDES.items():
        graph[group_of(name)].update({group_of(header) for header in headers} - {group_of(name)})
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


class Layers(unittest.TestCase):
    maxDiff = None

    def test_includes_point_down(self):
        self.assertEqual([(name, header) for name, headers in INCLUDES.items() for header in headers
                          if layer_of(header) != layer_of(name)
                          and RANKS[layer_of(header)] >= RANKS[layer_of(name)]], [])

    def test_includes_name_their_path_from_the_root(self):
        """Otherwise the other tests here would not see them. What is left is generated, or outside the layers."""
        self.assertEqual([(name, header) for name, text in SOURCES.items() if folder_of(name) != "clients/examples"
                          for header in re.findall(r'#include ["<](.+\.h)[">]', text) if header not in INCLUDES[name]
                          if any((tools.ROOT / start / header).exists() for start in (".", folder_of(name)))], [])

    def test_no_folders_include_each_other(self):
        self.assertIsNone(cycle_among(folder_of))

    def test_no_pass_sees_debug_info(self):
        self.assertEqual([(name, header) for name in SOURCES if name.startswith(PASS_FOLDERS)
                          for header in seen_from(name) if layer_of(header) == "debuginfo"], [])

    def test_passes_change_code_only_through_edits(self):
        self.assertEqual([(name, found[0]) for name, text in SOURCES.items() if name.startswith(PASS_FOLDERS)
                          for found in IR_MUTATORS.finditer(text)], [])

    def test_the_optimizer_knows_nothing_of_libuv_or_json(self):
        self.assertEqual([(name, header) for name in SOURCES if layer_of(name) in ("spirv", "debuginfo", "opt")
                          for header in seen_from(name) if re.search(r"#include <(uv|cJSON)\.h>", SOURCES[header])], [])

    def test_cjson_appears_only_where_it_is_listed(self):
        users = [name for name, text in SOURCES.items() if re.search(r"\bcJSON(_\w+|\.h| \*)", text)]
        self.assertEqual(users, CJSON_USERS)

    def test_each_method_is_described(self):
        described = json.loads((tools.ROOT / "server/rpc/openrpc.json").read_text())["methods"]
        self.assertCountEqual(re.findall(r'^    {"(.+?)"', SOURCES["server/rpc/methods.c"], re.MULTILINE),
                              [method["name"] for method in described])

    def test_what_depends_on_the_system_is_in_one_folder(self):
        self.assertEqual([(name, found[0]) for name, text in SOURCES.items() if not name.startswith("base/os/")
                          for found in SYSTEM_SPECIFIC.finditer(text)], [])

    def test_answers_know_nothing_of_json_or_libuv(self):
        self.assertEqual([(name, header) for name in SOURCES if folder_of(name) == "protocol/answer"
                          for header in seen_from(name) if "json" in header or "<uv.h>" in SOURCES[header]], [])

    def test_a_folder_can_be_taken_in_at_a_glance(self):
        counts = Counter(folder_of(name) for name in SOURCES if name.endswith(".c"))
        self.assertEqual({folder: count for folder, count in counts.items() if count > MOST_SOURCES}, {})

    def test_a_shared_type_has_one_meaning(self):
        homes = defaultdict(list)
        for name, text in SOURCES.items():
            for type_name in re.findall(r"^(?:typedef )?(?:struct|enum|union) (\w+) {", text, re.MULTILINE):
                homes[type_name].append(name)
        self.assertEqual({type_name: names for type_name, names in homes.items()
                          if sum(name.endswith(".h") for name in names) > 1}, {})

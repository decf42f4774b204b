"""`stats.costs`, which charges each instruction of the output to the source."""

from command import CommandTest
from support import tools

SOURCE = b"""#version 460
layout(binding = 0) buffer Data { int count, values[]; } data;
int cube(int x) {
    return x * x * x;
}
int first(int limit) {
    int table[3] = int[](limit, 2, data.count);
    for (int i = 0; i < limit; i++) {
        if (data.values[i] == cube(limit))
            return table[i];
    }
    return 0;
}
void main() {
    data.values[0] = first(data.count);
    data.values[1] = first(data.values[2]);
}
"""


class CostsTest(CommandTest):
    def stats(self, debug_flags, *flags):
        self.write("a.comp", SOURCE)
        tools.run(tools.tool("glslang"), "-V", *debug_flags, "a.comp", "-o", "a.spv", cwd=self.folder)
        return self.spvopt_json("a.spv", "-o", "out.spv", *flags)[0]["stats"]

    def test_lines_and_calls_each_add_up_to_the_total(self):
        for debug_flag in ("-gVS", "-g"):
            for pipeline in ("-O", "-Og", "--passes=inline"):
                with self.subTest(debug_flag=debug_flag, pipeline=pipeline):
                    stats = self.stats([debug_flag], pipeline, "--remarks")
                    sums = [sum(each["instructions"] for each in stats["costs"][part]) for part in ("lines", "calls")]
                    self.assertEqual(sums, [stats["after"]["instructions"]] * 2)

    def test_hoisted_code_counts_where_it_came_from(self):
        for debug_flag in ("-g", "-gVS"):
            costs = self.stats([debug_flag], "--passes=inline,ssa-rewrite,licm,adce", "--remarks")["costs"]
            self.assertIn({"file": 0, "line": 4, "instructions": 4, "hoisted": 4}, costs["lines"])
        cubes = [call for call in costs["calls"] if call["function"] == "cube"]
        self.assertEqual([(call["instructions"], call["calledAt"]["line"]) for call in cubes], [(2, 9)] * 2)
        self.assertEqual([costs["calls"][call["caller"]]["calledAt"]["line"] for call in cubes], [15, 16])

    def test_a_miss_has_the_size_of_its_loop_or_the_accesses_of_its_variable(self):
        costs = self.stats(["-gVS"], "-O", "--remarks")["costs"]
        misses = {miss["line"]: miss["instructions"] for miss in costs["misses"]}
        lines = {line["line"]: line["instructions"] - line.get("hoisted", 0) for line in costs["lines"]}
        self.assertEqual(sorted(misses), [7, 8])
        self.assertEqual(misses[7], 2 * len(["store", "access chain", "load"]))
        self.assertGreater(misses[8], lines[9] + lines[10])

    def test_only_remarks_bring_them_and_they_leave_the_module_alone(self):
        self.assertNotIn("costs", self.stats(["-gVS"], "-O"))
        plain = self.read("out.spv")
        self.assertIn("costs", self.stats(["-gVS"], "-O", "--remarks"))
        self.assertEqual(self.read("out.spv"), plain)

    def test_without_debug_info_there_are_only_functions(self):
        stats = self.stats([], "-O", "--remarks")
        self.assertEqual(stats["costs"], {"files": [], "lines": [], "misses": [], "calls": [
            {"function": "main", "instructions": stats["after"]["instructions"]}]})

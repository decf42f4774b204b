"""What holds for all remarks. Each code has its shader in passes/remarks/."""

from command import CommandTest
from support import shader, tools


class RemarksTest(CommandTest):
    def optimize(self, path, *flags):
        self.write("in.spv", shader.Shader(tools.TESTS / path).build(debug_info=True))
        return self.spvopt_json("-O", "in.spv", "-o", "out.spv", *flags)[0]

    def test_change_nothing(self):
        plain = self.optimize("shaders/path-tracer.comp")
        output = self.read("out.spv")
        self.optimize("shaders/path-tracer.comp", "--remarks")
        self.assertEqual(self.read("out.spv"), output)
        self.assertNotIn("instructionsAfter", plain["stats"]["passes"][0])

    def test_come_once(self):
        remarks = [repr(remark) for remark in self.optimize("shaders/path-tracer.comp", "--remarks")["diagnostics"]]
        self.assertGreater(len(remarks), 10)
        self.assertEqual(len(remarks), len(set(remarks)))

    def test_statistics_lead_from_the_input_to_the_output(self):
        stats = self.optimize("shaders/pbr-lighting.frag", "--remarks")["stats"]
        self.assertEqual([stats["before"]["instructions"]] + [step["instructionsAfter"] for step in stats["passes"]],
                         [step["instructionsBefore"] for step in stats["passes"]] + [stats["after"]["instructions"]])

"""Steps through a captured dispatch in RenderDoc's shader debugger: step_capture.py CAPTURE.rdc

Prints a JSON object for each stop, that is, each step at a new line or call stack. It has `line`, `stack`, and the
32-bit scalar `variables` that the user would see before the step. Fails if RenderDoc logs an error.
Needs the Python that Debian's python3-renderdoc was built for, and a process of its own, since RenderDoc can crash.
"""
import json
import sys
from pathlib import Path

import renderdoc as rd


def find_dispatch(actions):
    for action in actions:
        found = action if action.flags & rd.ActionFlags.Dispatch else find_dispatch(action.children)
        if found:
            return found
    return None


def visible_variables(mappings, live):
    """The user interface hides a variable whose id is not live."""
    return {mapping.name: live[mapping.variables[0].name] for mapping in mappings
            if len(mapping.variables) == 1 and mapping.variables[0].name in live}


def steps(controller, trace):
    info_at = {info.instruction: info for info in trace.instInfo}  # sparse, so not indexed by instruction
    live = {}
    while states := list(controller.ContinueDebug(trace.debugger)):
        for state in states:
            for change in state.changes:
                if change.after.name:
                    live[change.after.name] = change.after.value.s32v[0]
                else:
                    live.pop(change.before.name, None)
            info = info_at.get(state.nextInstruction)
            if info and info.lineInfo.lineStart:
                yield {"line": info.lineInfo.lineStart, "stack": list(state.callstack),
                       "variables": visible_variables(info.sourceVars, live)}


def print_stops(controller):
    controller.SetFrameEvent(find_dispatch(controller.GetRootActions()).eventId, True)
    shader = controller.GetPipelineState().GetShaderReflection(rd.ShaderStage.Compute)
    if not shader.debugInfo.debuggable:
        sys.exit(f"RenderDoc cannot debug the shader: {shader.debugInfo.debugStatus}")
    if not shader.debugInfo.sourceDebugInformation:
        sys.exit("RenderDoc sees no debug info: it reads only NonSemantic.Shader.DebugInfo.100")
    trace = controller.DebugThread((0, 0, 0), (0, 0, 0))
    place = None
    for step in steps(controller, trace):
        if (step["line"], step["stack"]) != place:
            place = (step["line"], step["stack"])
            print(json.dumps(step))
    controller.FreeTrace(trace)


def main(capture_path):
    # Failed assertions only go to the log, and the default one is shared between processes.
    log = Path(capture_path).with_suffix(".log")
    rd.SetDebugLogFile(str(log))
    environment = rd.GlobalEnvironment()
    environment.enumerateGPUs = False
    rd.InitialiseReplay(environment, [])
    capture = rd.OpenCaptureFile()
    result = capture.OpenFile(capture_path, "", None)
    if result.OK():
        result, controller = capture.OpenCapture(rd.ReplayOptions(), None)
    if not result.OK():
        sys.exit(result.Message())
    print_stops(controller)
    errors = [line for line in log.read_text(errors="replace").splitlines() if " - Error " in line]
    controller.Shutdown()
    capture.Shutdown()
    rd.ShutdownReplay()
    if errors:
        sys.exit("\n".join(["RenderDoc logged errors:", *errors]))


if __name__ == "__main__":
    main(*sys.argv[1:])
